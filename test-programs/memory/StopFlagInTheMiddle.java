// expect: livelock
// release: 8
// needs: reordering

// The value that a loop keeps need be neither the first nor the latest.
public class StopFlagInTheMiddle {
    static int phase;

    public static void main(String[] args) throws Exception {
        Thread worker = new Thread(() -> {
            while (phase == 1) {}
        });
        worker.start();
        phase = 1;
        phase = 2;
        worker.join();
    }
}
