// expect: assertion
// release: 8
// needs: reordering

// The lock covers what was written before it was released, and no more.
public class WrittenAfterItsLock {
    static WrittenAfterItsLock instance;

    int early;
    int late;

    synchronized void prepare() {
        early = 1;
    }

    synchronized int sum() {
        return early + late;
    }

    public static void main(String[] args) {
        new Thread(() -> {
            WrittenAfterItsLock made = new WrittenAfterItsLock();
            made.prepare();
            made.late = 1;
            instance = made;
        }).start();
        WrittenAfterItsLock seen = instance;
        assert seen == null || seen.sum() == 2;
    }
}
