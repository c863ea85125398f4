// expect: assertion
// release: 8
// needs: reordering

// A volatile field does not pass on what the constructor writes after it.
public class ReadyFirstInConstructor {
    static ReadyFirstInConstructor instance;

    volatile boolean isReady;
    int value;

    ReadyFirstInConstructor() {
        isReady = true;
        value = 1;
    }

    public static void main(String[] args) {
        new Thread(() -> instance = new ReadyFirstInConstructor()).start();
        ReadyFirstInConstructor seen = instance;
        assert seen == null || !seen.isReady || seen.value == 1;
    }
}
