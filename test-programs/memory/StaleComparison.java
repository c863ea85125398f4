// expect: assertion
// release: 8
// needs: reordering

// Arrays.equals reads many elements at once, and each can be stale.
public class StaleComparison {
    static final int[] DATA = new int[4];
    static boolean ready;

    public static void main(String[] args) {
        new Thread(() -> {
            DATA[2] = 1;
            ready = true;
        }).start();
        assert !ready || java.util.Arrays.equals(DATA, new int[] {0, 0, 1, 0});
    }
}
