// expect: assertion
// needs: collection
// options: --strategy dfs
// The remover holds the value until `remove` has returned, and the collector can come just then.
import java.lang.ref.WeakReference;
import java.util.concurrent.ConcurrentHashMap;

public class CollectedFromMap {
    static final ConcurrentHashMap<String, Object> values = new ConcurrentHashMap<>();
    static volatile boolean isDropped;

    public static void main(String[] args) {
        values.put("key", new Object());
        WeakReference<Object> weak = new WeakReference<>(values.get("key"));
        new Thread(() -> {
            values.remove("key");
            isDropped = true;
        }).start();
        assert weak.get() != null || isDropped;
    }
}
