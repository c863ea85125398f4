// expect: verified
// options: --outcomes --no-spurious-wakeups
// outcome: 0
// outcome: 1

/** An interrupt touches nothing that the waiter waits on, and yet lets it go before the writer. */
public class InterruptedWait {
    static final Object monitor = new Object();
    static volatile int written;

    public static void main(String[] args) {
        Thread waiter = new Thread(() -> {
            synchronized (monitor) {
                try {
                    monitor.wait();
                } catch (InterruptedException expected) {
                    System.out.println(written);
                }
            }
        });
        Thread writer = new Thread(() -> written = 1), interrupter = new Thread(waiter::interrupt);
        waiter.start();
        writer.start();
        interrupter.start();
    }
}
