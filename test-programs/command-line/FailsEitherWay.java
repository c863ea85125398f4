// expect: assertion
// Two faults of one kind in one method.
public class FailsEitherWay {
    static volatile boolean isSet;

    public static void main(String[] args) {
        new Thread(() -> isSet = true).start();
        boolean seen = isSet;
        assert seen;
        assert !seen;
    }
}
