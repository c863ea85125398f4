// expect: deadlock
// release: 8
// printf calls toString under the stream's lock, so printing can be part of a lock cycle.
public class LockedOutput {
    @Override
    public synchronized String toString() {
        return "ledger";
    }

    public static void main(String[] args) {
        LockedOutput ledger = new LockedOutput();
        new Thread(() -> System.out.printf("%s%n", ledger)).start();
        synchronized (ledger) {
            System.out.println("entry");
        }
    }
}
