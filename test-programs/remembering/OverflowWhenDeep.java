// expect: verified
// options: --outcomes
// outcome: 1
// The same call fits on a short stack, and overflows a long one.
public class OverflowWhenDeep {
    static final int ROUNDS = 300;
    static volatile int round;
    static int overflows;

    static int descend(int depth) {
        return depth == 0 ? 0 : 1 + descend(depth - 1);
    }

    static int below(int frames, int number) {
        if (frames > 0) return below(frames - 1, number);
        round = number;
        return descend(3000);
    }

    public static void main(String[] args) throws Exception {
        Thread worker = new Thread(() -> {
            for (int i = 0; i < ROUNDS; i++) {
                round = i;
                try {
                    below(i < ROUNDS - 1 ? 0 : 14_000, i);
                } catch (StackOverflowError e) {
                    overflows++;
                }
            }
        });
        worker.start();
        worker.join();
        System.out.println(overflows);
    }
}
