// expect: livelock
// release: 8
// needs: reordering
// A volatile field does not make the elements of its array volatile.

public class ExplainedElement {
    static volatile long[] progress = new long[2];

    public static void main(String[] args) throws InterruptedException {
        Thread worker = new Thread(() -> {
            while (progress[1] == 0) {}
        });
        worker.start();
        progress[1] = -1;
        worker.join();
    }
}
