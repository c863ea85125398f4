/** What every sequential program extends. Programs share one HotSpot, so it keeps no state of theirs. */
class Support {
    static java.util.function.IntConsumer exit = System::exit;

    enum Colour { RED, GREEN { }, BLUE, GREY }

    record Pair(long first, float second, String third) { }

    /** Has a field of each type. */
    static final class Cell {
        boolean z;
        byte b;
        char c;
        short s;
        int i;
        long j;
        float f;
        double d;
        String t;
        Object o;

        @Override
        public String toString() {
            return "" + z + b + c + s + i + j + f + d + t + o;
        }
    }

    record Resource(String name, boolean fails) implements AutoCloseable {
        @Override
        public void close() {
            show("closing " + name);
            if (fails) {
                throw new IllegalStateException(name);
            }
        }
    }

    /** Prints only ASCII, so that no encoding has a say. */
    static void show(Object... values) {
        StringBuilder line = new StringBuilder();
        for (char unit : java.util.Arrays.deepToString(values).toCharArray()) {
            if (unit < ' ' || unit > '~') {
                line.append('<').append((int) unit).append('>');
            } else {
                line.append(unit);
            }
        }
        System.out.println(line);
    }

    static void caught(Throwable thrown) {
        Throwable cause = thrown instanceof ExceptionInInitializerError ? thrown.getCause() : null;
        StackTraceElement[] frames = thrown.getStackTrace();
        // The JDK's own frames may be those of a method that Heddle replaces.
        boolean isOwn = frames.length > 0 && frames[0].getModuleName() == null;
        show(thrown, cause, thrown.getSuppressed(), isOwn ? frames[0] : null);
    }

    static int noted(String name, int value) {
        show(name, value);
        return value;
    }

    /** Keeps a string that is doubled in a loop short. */
    static String clip(String text) {
        return text != null && text.length() > 40 ? text.substring(text.length() - 40) : text;
    }
}
