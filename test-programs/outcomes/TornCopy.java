// expect: verified
// release: 8
// options: --outcomes
// outcome: 0 0
// outcome: 0 1
// outcome: 1 0
// outcome: 1 1
// A copy that races is not atomic: it can see a later write and miss an earlier one.
public class TornCopy {
    public static void main(String[] args) throws Exception {
        int[] source = new int[2];
        new Thread(() -> {
            source[0] = 1;
            source[1] = 1;
        }).start();
        int[] copy = source.clone();
        System.out.println(copy[0] + " " + copy[1]);
    }
}
