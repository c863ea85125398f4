// expect: verified
// options: --outcomes
public class Proof {
    static int value;

    public static void main(String[] args) {
        new Thread(() -> value = 1).start();
        System.out.println(value);
    }
}
