// expect: assertion
// message: lost update

import gov.nasa.jpf.vm.Verify;

// Threads that are started in one atomic section still interleave after it.
public class AtomicStart {
    static int count;

    public static void main(String[] args) throws InterruptedException {
        Verify.beginAtomic();
        Thread first = new Thread(() -> count++);
        Thread second = new Thread(() -> count++);
        first.start();
        second.start();
        Verify.endAtomic();
        first.join();
        second.join();
        assert count == 2 : "lost update";
    }
}
