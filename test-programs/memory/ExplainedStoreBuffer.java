// expect: assertion
// release: 8
// needs: reordering
// Either flag may be read stale, so the repair needs both.

public class ExplainedStoreBuffer {
    static boolean left, right, sawLeft;

    public static void main(String[] args) throws InterruptedException {
        Thread other = new Thread(() -> {
            right = true;
            sawLeft = left;
        });
        other.start();
        left = true;
        boolean sawRight = right;
        other.join();
        assert sawLeft || sawRight;
    }
}
