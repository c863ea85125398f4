// expect: verified
// release: 8
// One thread that allocates and counts in a circle for ever has finitely many states.
public class LoneLoop {
    static int[] latest;

    public static void main(String[] args) throws Exception {
        for (int round = 0; ; round = (round + 1) % 100) {
            latest = new int[] {round};
        }
    }
}
