// expect: assertion
// release: 8
// needs: reordering
// An object that is published under a lock, and read without it, may be seen without its fields.

public class ExplainedPublication {
    static class Config {
        int port = 8080;
    }

    static final Object lock = new Object();
    static Config instance;

    static Config get() {
        Config known = instance;
        if (known != null) {
            return known;
        }
        synchronized (lock) {
            if (instance == null) {
                instance = new Config();
            }
            return instance;
        }
    }

    public static void main(String[] args) throws InterruptedException {
        Thread other = new Thread(() -> get());
        other.start();
        assert get().port == 8080;
        other.join();
    }
}
