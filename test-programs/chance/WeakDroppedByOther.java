// expect: exception
// release: 8
// needs: collection

import java.lang.ref.WeakReference;

// The referent goes once another thread has let go of it.
public class WeakDroppedByOther {
    static volatile StringBuilder held;

    public static void main(String[] args) {
        held = new StringBuilder();
        WeakReference<StringBuilder> reference = new WeakReference<>(held);
        new Thread(() -> held = null).start();
        reference.get().append("x");
    }
}
