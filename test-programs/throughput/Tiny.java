// expect: incomplete
// release: 8
// options: --strategy pos --walks 5
// Two threads add to a counter under a monitor, three times each.
public class Tiny {
    static int count;

    public static void main(String[] args) throws InterruptedException {
        count = 0;
        Object lock = new Object();
        Runnable add = () -> {
            for (int i = 0; i < 3; i++) {
                synchronized (lock) {
                    count++;
                }
            }
        };
        Thread first = new Thread(add);
        Thread second = new Thread(add);
        first.start();
        second.start();
        first.join();
        second.join();
        assert count == 6;
    }
}
