// expect: verified
// release: 8
// options: --outcomes
// outcome: held
// outcome: null
// races: none
// Only the program clears a reference, and doing so beside a read is no race of the user's.
import java.lang.ref.Reference;
import java.lang.ref.SoftReference;

public class ClearedReference {
    public static void main(String[] args) throws InterruptedException {
        Reference<String> reference = new SoftReference<>("held");
        Thread clearer = new Thread(() -> reference.clear());
        clearer.start();
        System.out.println(reference.get());
        clearer.join();
    }
}
