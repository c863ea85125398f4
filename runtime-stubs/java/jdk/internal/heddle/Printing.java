package jdk.internal.heddle;

import java.io.PrintStream;
import java.util.Formatter;
import java.util.Locale;

/** The parts of printing to a standard stream that need its lock, or a formatter. */
final class Printing {
    private Printing() {}

    static void printLocked(PrintStream stream, String text) {
        synchronized (lockOf(stream)) {
            stream.print(text);
        }
    }

    static void writeLocked(PrintStream stream, byte[] bytes) {
        synchronized (lockOf(stream)) {
            stream.write(bytes, 0, bytes.length);
        }
    }

    static PrintStream format(PrintStream stream, String format, Object[] values) {
        return formatIn(stream, Locale.getDefault(Locale.Category.FORMAT), format, values);
    }

    static PrintStream formatIn(PrintStream stream, Locale locale, String format, Object[] values) {
        if (areImmutable(values)) {
            // Nobody can tell that these are formatted before the stream is locked.
            StringBuilder text = new StringBuilder();
            try {
                new Formatter(text, locale).format(format, values);
            } finally {
                stream.print(text.toString());
            }
        } else {
            synchronized (lockOf(stream)) {
                new Formatter(stream, locale).format(format, values);
            }
        }
        return stream;
    }

    private static native Object lockOf(PrintStream stream);

    private static boolean areImmutable(Object[] values) {
        for (int i = 0; values != null && i < values.length; i++) {
            Object value = values[i];
            boolean isBox = value instanceof Boolean
                    || value instanceof Character
                    || value instanceof Number && value.getClass().getName().startsWith("java.lang.");
            if (value != null && !isBox && !(value instanceof String)) {
                return false;
            }
        }
        return true;
    }
}
