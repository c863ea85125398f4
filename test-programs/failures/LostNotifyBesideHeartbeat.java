// expect: livelock
// release: 8
// main misses the notify and waits for ever, while a daemon goes on ticking.

public class LostNotifyBesideHeartbeat {
    static void beat() {
        try {
            while (true) {
                Thread.sleep(5000);
            }
        } catch (InterruptedException stopped) {
            return;
        }
    }

    public static void main(String[] args) throws Exception {
        Thread heartbeat = new Thread(LostNotifyBesideHeartbeat::beat);
        heartbeat.setDaemon(true);
        heartbeat.start();
        Object lock = new Object();
        new Thread(() -> {
            synchronized (lock) {
                lock.notify();
            }
        }).start();
        synchronized (lock) {
            lock.wait();
        }
    }
}
