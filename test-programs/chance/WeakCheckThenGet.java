// expect: exception
// release: 8
// needs: collection

import java.lang.ref.WeakReference;

// The referent can be cleared between two calls of get.
public class WeakCheckThenGet {
    public static void main(String[] args) {
        WeakReference<StringBuilder> cached = new WeakReference<>(new StringBuilder("x"));
        if (cached.get() != null) {
            cached.get().append("y");
        }
    }
}
