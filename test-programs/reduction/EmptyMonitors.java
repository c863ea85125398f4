// expect: deadlock

/** Nothing but the monitors themselves makes these threads depend on each other. */
public class EmptyMonitors {
    static void nest(Object outer, Object inner) {
        synchronized (outer) {
            synchronized (inner) {
            }
        }
    }

    public static void main(String[] args) {
        Object left = new Object(), right = new Object();
        new Thread(() -> nest(left, right)).start();
        new Thread(() -> nest(right, left)).start();
    }
}
