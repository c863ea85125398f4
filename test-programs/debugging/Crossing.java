// expect: deadlock
// A monitor and a lock are taken in both orders. One thread's name, and this comment, look like
// markup: </script><!-- <img src=x onerror=alert(2)>
import java.util.concurrent.locks.ReentrantLock;

public class Crossing {
    static final Object north = new Object();
    static final ReentrantLock south = new ReentrantLock();
    static String sign = "<b>\u001b[2Jstop</b>";

    static void fromTheSouth() {
        south.lock();
        synchronized (north) {
            south.unlock();
        }
    }

    public static void main(String[] args) {
        new Thread(Crossing::fromTheSouth, "</script><img src=x onerror=alert(1)>").start();
        synchronized (north) {
            south.lock();
            south.unlock();
        }
    }
}
