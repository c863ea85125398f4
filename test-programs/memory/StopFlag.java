// expect: livelock
// release: 8
// needs: reordering

// A compiler may hoist the read of a plain flag out of its loop.
public class StopFlag {
    static boolean running = true;

    public static void main(String[] args) throws Exception {
        Thread worker = new Thread(() -> {
            while (running) {}
        });
        worker.start();
        running = false;
        worker.join();
    }
}
