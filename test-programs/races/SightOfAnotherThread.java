// expect: verified
// release: 8
// options: --memory-model sc
// races: SightOfAnotherThread.value

// Seeing that one thread has ended orders what that thread has done, and nothing of a different one.
public class SightOfAnotherThread {
    static int value;
    static int own;
    static volatile boolean unread;

    static void sleep(long millis) {
        try {
            Thread.sleep(millis);
        } catch (InterruptedException e) {
            throw new AssertionError(e);
        }
    }

    static void writeAndLinger() {
        value = 1;
        unread = true;
        sleep(9000);
    }

    static void finishLate() {
        sleep(2000);
        own = 1;
    }

    public static void main(String[] args) {
        Thread late = new Thread(SightOfAnotherThread::finishLate);
        late.start();
        new Thread(SightOfAnotherThread::writeAndLinger).start();
        sleep(4000);
        assert !late.isAlive() && own == 1 && value == 1;
    }
}
