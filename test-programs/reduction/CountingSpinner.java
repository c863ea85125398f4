// expect: assertion
// release: 8
// message: the spinner hid this thread
// A thread that counts for ever without touching shared data hides no other.
public class CountingSpinner {
    public static void main(String[] args) throws Exception {
        Thread spinner = new Thread(() -> {
            for (long count = 0; ; count++) {
                assert count >= 0;
            }
        });
        spinner.start();
        new Thread(() -> {
            throw new AssertionError("the spinner hid this thread");
        }).start();
    }
}
