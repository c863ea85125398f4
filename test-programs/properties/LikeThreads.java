// expect: property
// message: in order
// The threads are alike but for what the invariant says of them.
import heddle.Verify;

public class LikeThreads {
    static class Worker extends Thread {
        volatile boolean isDone;

        @Override
        public void run() {
            isDone = true;
        }
    }

    public static void main(String[] args) throws InterruptedException {
        Worker first = new Worker();
        Worker second = new Worker();
        Verify.invariant("in order", () -> first.isDone || !second.isDone);
        first.start();
        second.start();
        first.join();
        second.join();
    }
}
