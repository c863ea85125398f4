// expect: livelock
// options: --livelocks
import java.util.concurrent.locks.*;

public class Livelock {
    static final Lock knife = new ReentrantLock(), fork = new ReentrantLock();

    static void eat(Lock first, Lock second) {
        while (true) {
            first.lock();
            boolean hasBoth = second.tryLock();
            if (hasBoth) second.unlock();
            first.unlock();
            if (hasBoth) return;
        }
    }

    public static void main(String[] args) {
        new Thread(() -> eat(fork, knife)).start();
        eat(knife, fork);
    }
}
