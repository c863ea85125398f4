// expect: verified
// release: 8
// options: --outcomes
// outcome: 1
// outcome: 2
// Two waits with one deadline both expire, and their threads then interleave.
public class TiedTimeouts {
    static volatile int count;

    static void pauseAndCount() {
        Object alarm = new Object();
        synchronized (alarm) {
            try {
                alarm.wait(100);
            } catch (InterruptedException e) {
                throw new IllegalStateException(e);
            }
        }
        count++;
    }

    public static void main(String[] args) throws Exception {
        Thread worker = new Thread(TiedTimeouts::pauseAndCount);
        worker.start();
        pauseAndCount();
        worker.join();
        System.out.println(count);
    }
}
