// expect: assertion
// release: 8
// needs: reordering

// A final field promises nothing to a thread that gets the object before its constructor has ended.
public class EscapeFromConstructor {
    static EscapeFromConstructor last;

    final int value;

    EscapeFromConstructor(int value) {
        this.value = value;
        last = this;
    }

    public static void main(String[] args) {
        new Thread(() -> new EscapeFromConstructor(1)).start();
        EscapeFromConstructor seen = last;
        assert seen == null || seen.value == 1;
    }
}
