// expect: verified
// options: --outcomes
// outcome: false
// outcome: true

/** A thread that has made its last write may still be in its group. */
public class GroupInterrupt {
    static volatile boolean hasWritten;

    public static void main(String[] args) {
        ThreadGroup group = new ThreadGroup("workers");
        Thread worker = new Thread(group, () -> hasWritten = true);
        worker.start();
        while (!hasWritten) Thread.onSpinWait();
        group.interrupt();
        System.out.println(worker.isInterrupted());
    }
}
