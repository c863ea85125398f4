// expect: verified
// release: 8
// races: BehindLikeThreads.last

// The audit follows threads that change places.
public class BehindLikeThreads {
    static final Object LOCK = new Object();
    static int count;
    static int last;

    static void work() {
        boolean isLast;
        synchronized (LOCK) {
            isLast = ++count == 3;
        }
        if (isLast) {
            last = 1;
        }
    }

    public static void main(String[] args) throws Exception {
        for (int i = 0; i < 3; i++) {
            new Thread(BehindLikeThreads::work).start();
        }
        Thread.sleep(2000);
        synchronized (LOCK) {
            System.out.println(count + last);
        }
    }
}
