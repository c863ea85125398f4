// expect: deadlock
// Two daemons lock each other out, while the main thread stays busy and then ends the program.

public class DaemonsDeadlockMeanwhile {
    static volatile int ticks;

    static void nest(Object outer, Object inner) {
        Thread thread = new Thread(() -> { synchronized (outer) { synchronized (inner) { } } });
        thread.setDaemon(true);
        thread.start();
    }

    public static void main(String[] args) {
        Object a = new Object(), b = new Object();
        nest(a, b);
        nest(b, a);
        for (int i = 0; i < 5000; i++) ticks++;
    }
}
