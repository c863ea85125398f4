// expect: race
// options: --races error
import java.util.concurrent.locks.*;

public class Race {
    static final ReadWriteLock lock = new ReentrantReadWriteLock();
    static int hits;

    static void count() {
        lock.readLock().lock();
        hits++;
        lock.readLock().unlock();
    }

    public static void main(String[] args) {
        new Thread(Race::count).start();
        count();
    }
}
