package acme;

import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.ReentrantLock;

/** A library with a bug of each kind. */
public class Account {
    private final ReentrantLock audit = new ReentrantLock();
    private final CountDownLatch approved = new CountDownLatch(1);
    private volatile Object journal = new Object();
    private volatile Object statement;
    private volatile boolean isBusy;
    private int balance;
    private boolean isOpen;

    public synchronized void transferTo(Account other) {
        balance--;
        other.deposit();
    }

    public synchronized void deposit() {
        balance++;
    }

    public synchronized int balance() {
        return balance;
    }

    public void compareWith(Account other) {
        audit.lock();
        other.audit.lock();
        other.audit.unlock();
        audit.unlock();
    }

    public void addInterest() {
        int seen = balance;
        balance = seen + 1;
    }

    public void close() {
        journal = null;
    }

    public void flush() {
        if (journal != null) {
            journal.toString();
        }
    }

    public void printOnce(Runnable printer) {
        if (statement == null) {
            printer.run();
            statement = this;
        }
    }

    public void awaitApproval() throws InterruptedException {
        approved.await();
    }

    public void reserve() {
        while (isBusy) {
            Thread.onSpinWait();
        }
        isBusy = true;
    }

    public void open() {
        balance = 1;
        isOpen = true;
    }

    public boolean isOpenAndEmpty() {
        return isOpen && balance == 0;
    }

    public void flushLater() {
        new Thread(() -> journal.toString(), "flusher").start();
    }
}
