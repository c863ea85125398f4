// expect: verified
// release: 8
// args: 2 2 2
// A monitor lock that prefers writers, guarding two numbers that must agree.
// Arguments: readers, writers, rounds.
public class ReadersWriterLock {
    private int readers;
    private int waitingWriters;
    private boolean isWriting;
    private int debit;
    private int credit;

    synchronized void beginRead() throws InterruptedException {
        while (isWriting || waitingWriters > 0) {
            wait();
        }
        readers++;
    }

    synchronized void endRead() {
        if (--readers == 0) {
            notifyAll();
        }
    }

    synchronized void beginWrite() throws InterruptedException {
        waitingWriters++;
        while (isWriting || readers > 0) {
            wait();
        }
        waitingWriters--;
        isWriting = true;
    }

    synchronized void endWrite() {
        isWriting = false;
        notifyAll();
    }

    static class Clerk extends Thread {
        private final ReadersWriterLock books;
        private final boolean writes;
        private final int rounds;

        Clerk(ReadersWriterLock books, boolean writes, int rounds) {
            this.books = books;
            this.writes = writes;
            this.rounds = rounds;
        }

        @Override
        public void run() {
            try {
                for (int round = 0; round < rounds; round++) {
                    if (writes) {
                        books.beginWrite();
                        books.debit++;
                        books.credit++;
                        books.endWrite();
                    } else {
                        books.beginRead();
                        assert books.debit == books.credit;
                        books.endRead();
                    }
                }
            } catch (InterruptedException e) {
                throw new AssertionError(e);
            }
        }
    }

    public static void main(String[] args) throws InterruptedException {
        int readers = Integer.parseInt(args[0]);
        int writers = Integer.parseInt(args[1]);
        int rounds = Integer.parseInt(args[2]);
        ReadersWriterLock books = new ReadersWriterLock();
        Thread[] clerks = new Thread[readers + writers];
        for (int i = 0; i < clerks.length; i++) {
            clerks[i] = new Clerk(books, i < writers, rounds);
            clerks[i].start();
        }
        for (Thread clerk : clerks) {
            clerk.join();
        }
        assert books.debit == writers * rounds;
    }
}
