// expect: verified
// release: 8
// args: 4
// LockedLedger with monitors in place of its ReentrantLocks. Argument: accounts and threads.
public class SynchronizedLedger {
    static class Account {
        final Object lock = new Object();
        final int id;
        int balance = 100;

        Account(int id) {
            this.id = id;
        }
    }

    static class Transfer extends Thread {
        private final Account from;
        private final Account to;

        Transfer(Account from, Account to) {
            this.from = from;
            this.to = to;
        }

        @Override
        public void run() {
            Account first = from.id < to.id ? from : to;
            Account second = from.id < to.id ? to : from;
            synchronized (first.lock) {
                synchronized (second.lock) {
                    from.balance -= 10;
                    to.balance += 10;
                }
            }
        }
    }

    public static void main(String[] args) throws InterruptedException {
        int count = Integer.parseInt(args[0]);
        Account[] accounts = new Account[count];
        for (int i = 0; i < count; i++) {
            accounts[i] = new Account(i);
        }
        Thread[] transfers = new Thread[count];
        for (int i = 0; i < count; i++) {
            transfers[i] = new Transfer(accounts[i], accounts[(i + 1) % count]);
            transfers[i].start();
        }
        for (Thread transfer : transfers) {
            transfer.join();
        }
        for (Account account : accounts) {
            assert account.balance == 100;
        }
    }
}
