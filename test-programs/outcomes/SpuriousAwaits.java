// expect: verified
// release: 8
// options: --spurious-wakeups --outcomes
// outcome: uninterruptibly
// outcome: nanos true
// outcome: nanos false
// outcome: timed true
// outcome: timed false
// outcome: until true
// outcome: until false
// outcome: zero false
// Every wait on a condition may end for no reason, also on a lock that runs its real code.
import heddle.Verify;
import java.util.Date;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantReadWriteLock;

public class SpuriousAwaits {
    static String await(Condition condition) throws InterruptedException {
        switch (Verify.anyInt(0, 4)) {
            case 0:
                Thread.currentThread().interrupt();
                condition.awaitUninterruptibly();
                return Thread.interrupted() ? "uninterruptibly" : "the interrupt is lost";
            case 1:
                return "nanos " + (condition.awaitNanos(2_000_000_000L) > 0);
            case 2:
                return "timed " + condition.await(2, TimeUnit.SECONDS);
            case 3:
                return "until " + condition.awaitUntil(new Date(System.currentTimeMillis() + 2000));
            default:
                return "zero " + condition.await(0, TimeUnit.SECONDS);
        }
    }

    public static void main(String[] args) throws InterruptedException {
        Lock lock = new ReentrantReadWriteLock().writeLock();
        Thread waiter = new Thread(() -> {
            lock.lock();
            try {
                System.out.println(await(lock.newCondition()));
            } catch (InterruptedException e) {
                throw new IllegalStateException(e);
            }
        });
        waiter.setDaemon(true);
        waiter.start();
        waiter.join(5000);
        Verify.assume(!waiter.isAlive());
    }
}
