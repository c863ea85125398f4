// expect: assertion
// release: 8
// needs: reordering
// A plain flag does not hand the data over, so it is the flag that must be volatile.

public class ExplainedHandOver {
    static int data;
    static boolean ready;

    public static void main(String[] args) throws InterruptedException {
        Thread writer = new Thread(() -> {
            data = 42;
            ready = true;
        });
        writer.start();
        if (ready) {
            assert data == 42;
        }
        writer.join();
    }
}
