// expect: assertion
// args: 10
// Two threads hand a turn back and forth, with a long loop in each turn, before the end fails.
public class LongRun {
    static int turn;
    static long sum;

    static synchronized void play(int player, int rounds) throws InterruptedException {
        for (int round = 0; round < 10; round++) {
            while (turn != player) {
                LongRun.class.wait();
            }
            for (int i = 0; i < rounds; i++) {
                sum += i;
            }
            turn = 1 - player;
            LongRun.class.notify();
        }
    }

    public static void main(String[] args) throws InterruptedException {
        int rounds = Integer.parseInt(args[0]);
        Thread partner = new Thread(() -> {
            try {
                play(1, rounds);
            } catch (InterruptedException unexpected) {
                throw new IllegalStateException(unexpected);
            }
        }, "partner");
        partner.start();
        play(0, rounds);
        partner.join();
        assert sum < 0;
    }
}
