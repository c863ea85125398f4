// expect: deadlock
// Two threads take two locks in opposite orders.
public class Embrace {
    static int meetings;

    static void lockBoth(Object first, Object second) {
        synchronized (first) {
            synchronized (second) {
                meetings++;
            }
        }
    }

    public static void main(String[] args) {
        Object left = new Object();
        Object right = new Object();
        System.out.println("about to lock");
        new Thread(() -> lockBoth(left, right)).start();
        lockBoth(right, left);
    }
}
