// expect: verified
// ReentrantReadWriteLock and StampedLock.

import static java.util.concurrent.TimeUnit.SECONDS;

import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.concurrent.locks.StampedLock;

class ReadWriteLocks extends Scenarios {
    static final ReentrantReadWriteLock lock = new ReentrantReadWriteLock(fair);
    static final StampedLock stamped = new StampedLock();
    static volatile int value;

    static Object use(Lock lock, boolean isTaken) {
        if (!isTaken) {
            return "refused";
        }
        int seen = value++;
        lock.unlock();
        return flagged(seen);
    }

    // scenario: 100 states
    // scenario: 450 states, fair, any timeout
    static Object readerBehindWriter() throws Exception {
        lock.readLock().lock();
        Party writer = call(() -> use(lock.writeLock(), lock.writeLock().tryLock(5, SECONDS)));
        Thread.sleep(1000);
        Party reader = call(() -> use(lock.readLock(), lock.readLock().tryLock(0, SECONDS)));
        Object read = reader.result();
        lock.readLock().unlock();
        return all(read, writer.result());
    }

    // scenario: 300 states
    // scenario: 300 states, fair
    static Object interrupted() throws Exception {
        lock.writeLock().lock();
        Party reader = call(() -> {
            lock.readLock().lockInterruptibly();
            return use(lock.readLock(), true);
        });
        reader.interrupt();
        lock.writeLock().unlock();
        return all(lock.getReadLockCount(), reader.result());
    }

    // A reader that has the lock still stands in the way, until it has left the queue.
    // scenario: 800 states, fair
    static Object notYetLeft() throws Exception {
        lock.writeLock().lock();
        Party reader = run(lock.readLock()::lock);
        lock.writeLock().unlock();
        return all(lock.getReadLockCount(), lock.readLock().tryLock(0, SECONDS), reader.result());
    }

    // scenario: 700 states
    static Object stampedNotYetLeft() throws Exception {
        long stamp = stamped.writeLock();
        Party reader = run(stamped::readLock);
        stamped.unlockWrite(stamp);
        return all(stamped.isReadLocked(), stamped.tryReadLock(0, SECONDS) != 0, reader.result());
    }

    // A wait that is over at once still lets go of the lock.
    // scenario: 150 states
    // scenario: 150 states, fair
    static Object briefWait() throws Exception {
        Lock writing = lock.writeLock();
        writing.lock();
        Party other = call(() -> use(writing, writing.tryLock()));
        return all(writing.newCondition().await(0, SECONDS), other.result());
    }

    // scenario: 450 states
    static Object optimistic() throws Exception {
        Party writer = run(() -> {
            long stamp = stamped.writeLock();
            value = 1;
            stamped.unlockWrite(stamp);
        });
        long stamp = stamped.tryOptimisticRead();
        Object guess = all(value, stamped.validate(stamp));
        stamp = stamped.readLock();
        int seen = value;
        stamped.unlockRead(stamp);
        return all(guess, seen, writer.result());
    }

    // scenario: 150 states
    // scenario: 250 states, any timeout
    static Object stampedWait() throws Exception {
        long stamp = stamped.readLock();
        Party writer = call(() -> flagged(stamped.tryWriteLock(1, SECONDS) != 0));
        writer.interrupt();
        stamped.unlock(stamp);
        return writer.result();
    }
}
