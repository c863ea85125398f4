// expect: assertion
// options: --strategy dfs
// The collector can come between a plain write and the volatile one that follows it.
import java.lang.ref.WeakReference;

public class CollectedPlain {
    static Object strong = new Object();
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
