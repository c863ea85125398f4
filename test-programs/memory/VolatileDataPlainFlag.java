// expect: assertion
// release: 8
// needs: reordering

// A plain read can sink below a later volatile one, so `volatile` belongs on the flag.
public class VolatileDataPlainFlag {
    static volatile int data;
    static boolean ready;

    public static void main(String[] args) {
        new Thread(() -> {
            data = 1;
            ready = true;
        }).start();
        assert !ready || data == 1;
    }
}
