// expect: verified
// release: 8
// options: --outcomes
// outcome: cab
// outcome: abc
// races: none
// A thread that holds the lock of System.out keeps the prints of other threads out.
public class LockedPrints {
    public static void main(String[] args) throws InterruptedException {
        Thread other = new Thread(() -> System.out.print("c"));
        other.start();
        synchronized (System.out) {
            System.out.print("a");
            System.out.print("b");
        }
        other.join();
    }
}
