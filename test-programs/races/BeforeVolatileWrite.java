// expect: verified
// release: 8
// races: BeforeVolatileWrite.value
// Having read a volatile before another thread writes it orders nothing.
public class BeforeVolatileWrite {
    static volatile boolean closed;
    static int value;

    public static void main(String[] args) throws Exception {
        new Thread(() -> {
            if (!closed) {
                value = 1;
            }
        }).start();
        closed = true;
        assert value >= 0;
    }
}
