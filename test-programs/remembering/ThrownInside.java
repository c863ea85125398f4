// expect: verified
// options: --outcomes
// outcome: 299 1
// A handler sees the locals as they were when the last call divided by zero.
public class ThrownInside {
    static final int ROUNDS = 300;
    static volatile int round;
    static int whole, broken;

    static int divide(int[] by) {
        int done = 0;
        try {
            for (int i = 4000; i > 0; i--) done += 1 / (i / 2 + by[0]) + 1;
            return done;
        } catch (ArithmeticException e) {
            return -done;
        }
    }

    public static void main(String[] args) throws Exception {
        Thread worker = new Thread(() -> {
            for (int i = 0; i < ROUNDS; i++) {
                round = i;
                int done = divide(new int[] {i < ROUNDS - 1 ? 2 : 0});
                if (done == 4000) whole++;
                if (done == -4001) broken++;
            }
        });
        worker.start();
        worker.join();
        System.out.println(whole + " " + broken);
    }
}
