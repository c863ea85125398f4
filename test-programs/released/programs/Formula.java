// expect: property
import heddle.Verify;
import java.util.concurrent.locks.*;

public class Formula {
    static final Lock lock = new ReentrantLock();
    static volatile boolean served;

    public static void main(String[] args) {
        Verify.proposition("served", () -> served);
        Verify.ltl("F served");
        new Thread(() -> {
            while (!lock.tryLock()) {}
            served = true;
            lock.unlock();
        }).start();
        while (!served) {
            lock.lock();
            lock.unlock();
        }
    }
}
