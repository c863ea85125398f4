// expect: exception
// release: 8
// needs: reordering

// A builder is no safer for being read by a class that is safe itself.
public class StaleBuilderInString {
    static final StringBuilder TEXT = new StringBuilder();
    static boolean ready;

    public static void main(String[] args) {
        new Thread(() -> {
            TEXT.append('a');
            ready = true;
        }).start();
        if (ready && !String.valueOf(TEXT).equals("a")) {
            throw new IllegalStateException();
        }
    }
}
