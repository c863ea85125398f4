// expect: verified
// release: 8
// options: --outcomes
// outcome: false
// outcome: true

import java.lang.ref.PhantomReference;
import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;

// A queue may hold a reference whenever the program looks.
public class QueuePolled {
    static Reference<Object> reference;

    public static void main(String[] args) {
        ReferenceQueue<Object> queue = new ReferenceQueue<>();
        reference = new PhantomReference<>(new Object(), queue);
        System.out.println(queue.poll() == reference);
    }
}
