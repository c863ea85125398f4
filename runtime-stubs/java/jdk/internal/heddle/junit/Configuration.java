package jdk.internal.heddle.junit;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;
import java.util.function.Function;

/** The platform's configuration parameters, from the sources that its launcher reads. */
final class Configuration {
    /** Each test is checked by itself, so JUnit's threads would only add schedules. */
    private static final Map<String, String> SEQUENTIAL = Map.of(
            "junit.jupiter.execution.parallel.enabled", "false",
            "junit.vintage.execution.parallel.enabled", "false");

    /** Null if only the forced parameters count. */
    private final Properties file;

    private Configuration(Properties file) {
        this.file = file;
    }

    /** Without the user's parameters, which can name the user's code. */
    static Configuration bare() {
        return new Configuration(null);
    }

    static Configuration ofUser() {
        Properties file = new Properties();
        try (InputStream content = ClassLoader.getSystemResourceAsStream("junit-platform.properties")) {
            if (content != null) {
                file.load(content);
            }
        } catch (IOException unreadable) {
            throw new UncheckedIOException(unreadable);
        }
        return new Configuration(file);
    }

    /** The parameters that the user cannot set. */
    static Map<String, String> forced() {
        if (keepsTimeLimits()) {
            return SEQUENTIAL;
        }
        Map<String, String> forced = new HashMap<>(SEQUENTIAL);
        forced.put("junit.jupiter.execution.timeout.mode", "disabled");
        return forced;
    }

    /** Null if the parameter is not set. */
    String get(String key) {
        String forced = forced().get(key);
        return forced != null || file == null ? forced : System.getProperty(key, file.getProperty(key));
    }

    /** As JUnit's {@code ConfigurationParameters}. */
    Object parameters() {
        return Foreign.implement(
                "org.junit.platform.engine.ConfigurationParameters",
                this::answer, "get", "getBoolean", "keySet", "size");
    }

    @SuppressWarnings("unchecked")
    private Object answer(String method, Object[] arguments) {
        if (arguments.length == 0) {
            return method.equals("size") ? (Object) keys().size() : keys();
        }
        Optional<String> value = Optional.ofNullable(get((String) arguments[0]));
        if (method.equals("getBoolean")) {
            return value.map(Boolean::valueOf);
        }
        return arguments.length == 1 ? value : value.map((Function<String, ?>) arguments[1]);
    }

    private Set<String> keys() {
        Set<String> keys = new LinkedHashSet<>(forced().keySet());
        if (file != null) {
            keys.addAll(System.getProperties().stringPropertyNames());
            keys.addAll(file.stringPropertyNames());
        }
        return keys;
    }

    /** False in the replay of a trace that was made without them. */
    private static native boolean keepsTimeLimits();
}
