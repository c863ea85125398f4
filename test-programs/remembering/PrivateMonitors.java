// expect: verified
// Two threads make the same call, and each must own the monitor that it holds meanwhile.
public class PrivateMonitors {
    static final int ROUNDS = 30;
    static volatile int round;

    static void hold() {
        Object[] locks = {null};
        for (int i = 0; i < 3000; i++) locks[0] = new Object();
        synchronized (locks[0]) {
            assert Thread.holdsLock(locks[0]);
        }
    }

    public static void main(String[] args) throws Exception {
        Thread worker = new Thread(() -> {
            for (int i = 0; i < ROUNDS; i++) {
                round = i;
                hold();
            }
        });
        worker.start();
        worker.join();
        Thread idle = new Thread(() -> round = 0);
        idle.start();
        for (int i = 0; i < ROUNDS; i++) {
            round = i;
            hold();
        }
    }
}
