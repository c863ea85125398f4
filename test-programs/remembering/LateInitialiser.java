// expect: verified
// options: --outcomes
// outcome: main
// outcome: Thread-0
// Where `main` has initialised the class, the worker's last call is private. Elsewhere it is not.
public class LateInitialiser {
    static final int ROUNDS = 40;
    static volatile int round;
    static String initialiser;

    static class Late {
        static {
            initialiser = Thread.currentThread().getName();
        }

        static int twice(int value) {
            return 2 * value;
        }
    }

    static int sum(boolean usesLate) {
        int sum = 0;
        for (int i = 0; i < 5000; i++) sum += usesLate && i > 2000 ? Late.twice(i) : i;
        return sum;
    }

    public static void main(String[] args) throws Exception {
        Thread worker = new Thread(() -> {
            for (int i = 0; i < ROUNDS; i++) {
                round = i;
                sum(i >= ROUNDS - 3);
            }
        });
        worker.start();
        if (round >= ROUNDS - 5) Late.twice(0);
        worker.join();
        System.out.println(initialiser);
    }
}
