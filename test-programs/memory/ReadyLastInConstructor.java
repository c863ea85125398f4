// expect: verified
// covered: plain reordering
// release: 8

// A volatile field passes on what the constructor has written before it.
public class ReadyLastInConstructor {
    static ReadyLastInConstructor instance;

    volatile boolean isReady;
    int value;

    ReadyLastInConstructor() {
        value = 1;
        isReady = true;
    }

    public static void main(String[] args) {
        new Thread(() -> instance = new ReadyLastInConstructor()).start();
        ReadyLastInConstructor seen = instance;
        assert seen == null || !seen.isReady || seen.value == 1;
    }
}
