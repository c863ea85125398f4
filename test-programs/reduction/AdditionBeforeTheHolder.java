// expect: assertion
// The other thread must be past its block, and yet not have gone on, when main takes the monitor.
public class AdditionBeforeTheHolder {
    static final Object lock = new Object();
    static volatile boolean isDone;
    static int count;

    public static void main(String[] args) {
        new Thread(() -> {
            synchronized (lock) {
                count++;
            }
            isDone = true;
        }).start();
        synchronized (lock) {
            boolean before = isDone;
            assert before == isDone;
        }
    }
}
