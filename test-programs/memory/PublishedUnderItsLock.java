// expect: verified
// covered: plain reordering
// release: 8

// What was written under a lock is seen under it, though nobody else could reach it then.
public class PublishedUnderItsLock {
    static class Config {
        private int port;

        synchronized Config set(int port) {
            this.port = port;
            return this;
        }

        synchronized int get() {
            return port;
        }
    }

    static Config shared;

    public static void main(String[] args) {
        new Thread(() -> {
            shared = new Config().set(80);
        }).start();
        Config seen = shared;
        assert seen == null || seen.get() == 80;
    }
}
