package heddle;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Reads Heddle's report, so that the jar brings no library onto the user's class path. */
final class JsonReader {
    private final String text;
    private int position;

    private JsonReader(String text) {
        this.text = text;
    }

    /** Gives maps, lists and strings. A number, a boolean and null are given as they are spelt. */
    static Object read(String text) {
        return new JsonReader(text).value();
    }

    private Object value() {
        if (skip('{')) {
            Map<Object, Object> members = new HashMap<>();
            while (!skip('}')) {
                members.put(value(), value());
            }
            return members;
        }
        if (skip('[')) {
            List<Object> elements = new ArrayList<>();
            while (!skip(']')) {
                elements.add(value());
            }
            return elements;
        }
        return skip('"') ? restOfString() : word();
    }

    private String restOfString() {
        StringBuilder string = new StringBuilder();
        for (char c = text.charAt(position++); c != '"'; c = text.charAt(position++)) {
            string.append(c == '\\' ? escaped() : c);
        }
        return string.toString();
    }

    private char escaped() {
        char letter = text.charAt(position++);
        if (letter == 'u') {
            position += 4;
            return (char) Integer.parseInt(text.substring(position - 4, position), 16);
        }
        int known = "bfnrt".indexOf(letter);
        return known < 0 ? letter : "\b\f\n\r\t".charAt(known);
    }

    private String word() {
        int start = position;
        do {
            position++;
        } while (",]} \n".indexOf(text.charAt(position)) < 0);
        return text.substring(start, position);
    }

    /** Goes past the separators, and past {@code expected} if that comes next. */
    private boolean skip(char expected) {
        while (",: \t\r\n".indexOf(text.charAt(position)) >= 0) {
            position++;
        }
        boolean isThere = text.charAt(position) == expected;
        position += isThere ? 1 : 0;
        return isThere;
    }
}
