// expect: same-as-java
// release: 8

// A thread that asks for a large stack can recurse deeply, and still overflows in the end.
public class LargeStack {
    static long sum(int n) {
        return n == 0 ? 0 : n + sum(n - 1);
    }

    public static void main(String[] args) {
        Runnable task = () -> {
            System.out.println(sum(100_000));
            try {
                sum(-1);
            } catch (StackOverflowError expected) {
                System.out.println("overflow");
            }
        };
        new Thread(null, task, "deep", 1 << 25).start();
    }
}
