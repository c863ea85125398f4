// expect: verified
// release: 8
// options: --outcomes
// outcome: interrupted
// outcome: joined
// A thread that interrupts its joiner as its last act may still be alive when the joiner looks.
public class InterruptedJoin {
    public static void main(String[] args) throws Exception {
        Thread main = Thread.currentThread();
        Thread worker = new Thread(main::interrupt);
        worker.start();
        try {
            worker.join();
            System.out.println("joined");
        } catch (InterruptedException e) {
            System.out.println("interrupted");
        }
    }
}
