// expect: assertion
// release: 8
// needs: reordering

// A copy reads each element as a plain read does.
public class StaleCopy {
    static final int[] DATA = new int[2];
    static boolean ready;

    public static void main(String[] args) {
        new Thread(() -> {
            DATA[1] = 1;
            ready = true;
        }).start();
        int[] copy = new int[2];
        if (ready) {
            System.arraycopy(DATA, 0, copy, 0, 2);
            assert copy[1] == 1;
        }
    }
}
