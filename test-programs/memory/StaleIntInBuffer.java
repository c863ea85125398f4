// expect: assertion
// release: 8
// needs: reordering

// Four bytes that are written and read as one value can be stale as one.
public class StaleIntInBuffer {
    static final java.nio.ByteBuffer DATA = java.nio.ByteBuffer.allocate(8);
    static boolean ready;

    public static void main(String[] args) {
        new Thread(() -> {
            DATA.putInt(4, 7);
            ready = true;
        }).start();
        assert !ready || DATA.getInt(4) == 7;
    }
}
