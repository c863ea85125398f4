// expect: livelock
// release: 8
// needs: reordering
// A loop need never see the write to a plain flag.

public class ExplainedStopFlag {
    static boolean running = true;

    public static void main(String[] args) throws InterruptedException {
        Thread worker = new Thread(() -> {
            while (running) {}
        });
        worker.start();
        running = false;
        worker.join();
    }
}
