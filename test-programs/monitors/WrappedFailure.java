// expect: exception
// release: 8
// message: cannot greet
// The report follows the causes down to the read that went wrong.

public class WrappedFailure {
    static volatile String name = "Ada";

    static int width() {
        try {
            return name == null ? 0 : name.length();
        } catch (NullPointerException e) {
            throw new IllegalArgumentException("no name", e);
        }
    }

    public static void main(String[] args) {
        new Thread(() -> name = null).start();
        try {
            System.out.println(width());
        } catch (IllegalArgumentException e) {
            throw new IllegalStateException("cannot greet", e);
        }
    }
}
