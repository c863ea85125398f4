// expect: verified
import heddle.Verify;

public class AwaitEndsByInterrupt {
    public static void main(String[] args) throws InterruptedException {
        Thread waiter = new Thread(() -> Verify.await(() -> Thread.currentThread().isInterrupted()));
        waiter.start();
        Thread.sleep(5_000);
        waiter.interrupt();
        waiter.join();
    }
}
