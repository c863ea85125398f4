// expect: assertion
// The failure goes back, through two threads, to a write in the middle of a long schedule.
public class CauseAmidNoise {
    static volatile int ticks;
    static volatile int limit = 10;
    static volatile int quota;
    static volatile int grant;

    static void tick(int times) {
        for (int i = 0; i < times; i++) {
            ticks++;
        }
    }

    static void run(Runnable work) throws InterruptedException {
        Thread thread = new Thread(() -> {
            tick(20);
            work.run();
            tick(20);
        });
        thread.start();
        thread.join();
    }

    public static void main(String[] args) throws InterruptedException {
        run(() -> limit = 0);
        run(() -> quota = limit / 2);
        run(() -> grant = quota);
        assert grant > 0;
    }
}
