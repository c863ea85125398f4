// expect: assertion
// release: 8
// message: after the work

// A thread that works until a deadline gets there also while another thread is alive.
public class WorkerCountsUntilDeadline {
    static long rounds;

    static void work() {
        long end = System.nanoTime() + 5_000_000L;
        long count = 0;
        while (System.nanoTime() < end) {
            count++;
        }
        rounds = count;
    }

    public static void main(String[] args) throws InterruptedException {
        Thread worker = new Thread(WorkerCountsUntilDeadline::work);
        worker.start();
        worker.join();
        assert rounds == 0 : "after the work";
    }
}
