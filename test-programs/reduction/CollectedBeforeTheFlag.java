// expect: assertion
// options: --strategy dfs
// The collector reads the volatile field without an access.
import java.lang.ref.WeakReference;

public class CollectedBeforeTheFlag {
    static volatile Object strong = new Object();
    static final WeakReference<Object> weak = new WeakReference<>(strong);
    static volatile boolean isDropped;

    public static void main(String[] args) {
        new Thread(() -> {
            strong = null;
            isDropped = true;
        }).start();
        System.gc();
        assert weak.get() != null || isDropped;
    }
}
