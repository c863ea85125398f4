// expect: verified
// release: 8
// options: --outcomes
// outcome: x
// outcome: null
// covered: plain collection

import java.lang.ref.WeakReference;

// A variable holds the referent from the test to the use.
public class WeakGetOnce {
    public static void main(String[] args) {
        WeakReference<StringBuilder> cached = new WeakReference<>(new StringBuilder("x"));
        StringBuilder text = cached.get();
        if (text != null) {
            assert cached.get() == text;
        }
        System.out.println(text);
    }
}
