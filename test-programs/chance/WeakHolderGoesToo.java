// expect: verified
// release: 8
// options: --outcomes
// outcome: false false
// outcome: false true
// outcome: true true

import java.lang.ref.WeakReference;

// An object is not collected while a weak reference still leads to one that holds it.
public class WeakHolderGoesToo {
    public static void main(String[] args) {
        Object[] holder = {new Object()};
        WeakReference<Object> inner = new WeakReference<>(holder[0]);
        WeakReference<Object[]> outer = new WeakReference<>(holder);
        holder = null;
        System.out.println((inner.get() == null) + " " + (outer.get() == null));
    }
}
