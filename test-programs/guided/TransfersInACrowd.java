// expect: deadlock
// release: 8
// args: 9
// options: --strategy race-guided

import java.util.concurrent.atomic.AtomicInteger;

// Two transfers lock two accounts in opposite orders. The argument is the number of other workers.
public class TransfersInACrowd {
    static class Account {
        int balance = 100;
    }

    static void transfer(Account from, Account to) {
        synchronized (from) {
            synchronized (to) {
                from.balance--;
                to.balance++;
            }
        }
    }

    static void work(AtomicInteger progress) {
        for (int item = 0; item < 4; item++) {
            progress.incrementAndGet();
        }
    }

    public static void main(String[] args) {
        Account savings = new Account();
        Account current = new Account();
        new Thread(() -> transfer(savings, current)).start();
        for (int worker = Integer.parseInt(args[0]); worker > 0; worker--) {
            AtomicInteger progress = new AtomicInteger();
            new Thread(() -> work(progress)).start();
        }
        new Thread(() -> transfer(current, savings)).start();
    }
}
