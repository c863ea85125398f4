// expect: livelock
// release: 8
// needs: reordering

// Nothing reads the counter, so it does not keep the loop from being seen as endless.
public class StopFlagWithCounter {
    static boolean stop;

    public static void main(String[] args) throws Exception {
        Thread worker = new Thread(() -> {
            int rounds = 0;
            while (!stop) {
                rounds++;
            }
        });
        worker.start();
        Thread.sleep(1000);
        stop = true;
        worker.join();
    }
}
