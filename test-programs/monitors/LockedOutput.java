// expect: deadlock
// release: 8
// Printing takes the stream's monitor, so it can be part of a lock cycle.
public class LockedOutput {
    public static void main(String[] args) throws Exception {
        Object ledger = new Object();
        new Thread(() -> {
            synchronized (System.out) {
                synchronized (ledger) {
                    System.out.println("audit");
                }
            }
        }).start();
        synchronized (ledger) {
            System.out.println("entry");
        }
    }
}
