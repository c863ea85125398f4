package jdk.internal.heddle.junit;

import java.util.HashMap;
import java.util.Map;

/** Unique ids for the tests of one class of a JUnit that has none. Traces store them. */
final class PlainIds {
    final Class<?> type;

    private final String ofClass;
    private final Map<Object, String> ids;
    private final Map<String, Integer> namesakes = new HashMap<>();

    /** {@code ids} is empty, and decides which keys are the same. */
    PlainIds(String engine, Class<?> type, Map<Object, String> ids) {
        this.type = type;
        this.ofClass = start(engine) + type.getName() + "]";
        this.ids = ids;
    }

    /** The class in which a test was found, or null if the id is another engine's. */
    static Class<?> classOf(String id, String engine) {
        String start = start(engine);
        return id.startsWith(start)
                ? Foreign.load(id.substring(start.length(), id.indexOf(']', start.length())))
                : null;
    }

    /** Namesakes are numbered, since the texts of parameters may differ from run to run. */
    String assign(Object key, String name) {
        String plain = name.replace('[', '(').replace(']', ')');
        return ids.computeIfAbsent(
                key, it -> ofClass + "/[test:" + plain + "#" + namesakes.merge(plain, 1, Integer::sum) + "]");
    }

    /** What is not a known test counts as the class as a whole. */
    String of(Object key) {
        return ids.getOrDefault(key, ofClass);
    }

    private static String start(String engine) {
        return "[engine:" + engine + "]/[class:";
    }
}
