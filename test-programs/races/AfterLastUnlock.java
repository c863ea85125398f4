// expect: verified
// release: 8
// races: AfterLastUnlock.value
// A read after a thread's last unlock races with a write that only happens once that thread could end.
public class AfterLastUnlock {
    static final Object lock = new Object();
    static boolean sent;
    static int value;

    static void send() {
        synchronized (lock) {
            sent = true;
            lock.notify();
        }
        assert value >= 0;
    }

    public static void main(String[] args) throws Exception {
        new Thread(AfterLastUnlock::send).start();
        synchronized (lock) {
            while (!sent) {
                lock.wait();
            }
        }
        value = 1;
    }
}
