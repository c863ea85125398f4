import org.junit.jupiter.api.Test;

/** Every test with a race on `hash` passes. One with a race on `running` passes, and one hangs. */
class StaleReadsTest {
    static int hash;
    static boolean running = true;

    static void hashTwice() throws InterruptedException {
        Runnable hashing = () -> {
            if (hash == 0) {
                hash = 217;
            }
        };
        Thread other = new Thread(hashing);
        other.start();
        hashing.run();
        other.join();
    }

    static void stopWhile(Runnable work) throws InterruptedException {
        Thread worker = new Thread(work);
        worker.start();
        running = false;
        worker.join();
    }

    @Test
    void hashes() throws InterruptedException {
        hashTwice();
    }

    @Test
    void hashesToo() throws InterruptedException {
        hashTwice();
    }

    @Test
    void looksOnce() throws InterruptedException {
        stopWhile(() -> String.valueOf(running));
    }

    @Test
    void waits() throws InterruptedException {
        stopWhile(() -> {
            while (running) {}
        });
    }
}
