package jdk.internal.heddle.junit;

import static jdk.internal.heddle.junit.Foreign.call;
import static jdk.internal.heddle.junit.Foreign.callStatic;

import java.lang.annotation.Annotation;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Spring starts an application context when a test first needs it, and keeps it for every class of
 * the same configuration. Started ahead of the tests, it is part of a VM that they all go on from.
 */
final class SpringContexts {
    private static final String PACKAGE = "org.springframework.test.context.";
    private static final String JUPITER_CLASS = "[engine:junit-jupiter]/[class:";

    private static final List<String> DRIVERS = List.of(
            PACKAGE + "junit.jupiter.SpringExtension",
            PACKAGE + "junit4.SpringRunner",
            PACKAGE + "junit4.SpringJUnit4ClassRunner");

    private SpringContexts() {}

    /** Tells Heddle, for each class whose context can start ahead of it, the first that has the same. */
    static void group(String[] classes) {
        Map<Object, String> owners = new HashMap<>();
        for (String name : classes) {
            try {
                Class<?> type = Foreign.load(name);
                if (isSpringTest(type) && preparesNothing(type)) {
                    Object configuration = configurationOf(type);
                    owners.putIfAbsent(configuration, name);
                    noteShared(name, owners.get(configuration));
                }
            } catch (RuntimeException | LinkageError problem) {
                // The class's own tests will meet it, and report it.
            }
        }
        Runtime.getRuntime().halt(0);
    }

    /** For a container whose own set-up has run. */
    static void startFor(String container) {
        if (container.startsWith(JUPITER_CLASS) && Foreign.has(PACKAGE + "TestContextManager")) {
            int start = JUPITER_CLASS.length();
            Class<?> type = Foreign.load(container.substring(start, container.indexOf(']', start)));
            if (isSpringTest(type)) {
                start(type);
            }
        }
    }

    /** If that fails, Heddle runs the test again without it, to see the failure as a JVM would. */
    static void start(Class<?> type) {
        try {
            Object manager = Foreign.construct(Foreign.load(PACKAGE + "TestContextManager"), type);
            call(call(manager, "getTestContext"), "getApplicationContext");
        } catch (RuntimeException | Error failure) {
            Runtime.getRuntime().halt(0);
        }
    }

    private static Object configurationOf(Class<?> type) {
        Object context = callStatic(PACKAGE + "BootstrapUtils", "createBootstrapContext", type);
        Object bootstrapper = callStatic(PACKAGE + "BootstrapUtils", "resolveTestContextBootstrapper", context);
        return call(bootstrapper, "buildMergedContextConfiguration");
    }

    private static boolean isSpringTest(Class<?> type) {
        return extensionsOf(type).stream().anyMatch(DRIVERS::contains);
    }

    /** Whether nothing that the context could depend on would run before it starts. */
    private static boolean preparesNothing(Class<?> type) {
        return !hasInitializer(type)
                && Foreign.annotation(type.getAnnotations(), "org.junit.jupiter.api.Disabled") == null
                && Foreign.annotatedMethods(type, "org.junit.jupiter.api.BeforeAll").isEmpty()
                && Foreign.annotatedMethods(type, "org.junit.BeforeClass").isEmpty()
                && extensionsOf(type).stream()
                        .allMatch(it -> it.startsWith("org.springframework.") || it.startsWith("org.mockito."));
    }

    /** The names of the extensions and runners that the class's annotations lead to. */
    private static Set<String> extensionsOf(Class<?> type) {
        Set<String> names = new HashSet<>();
        addExtensions(type, new HashSet<>(), names);
        return names;
    }

    private static void addExtensions(Class<?> type, Set<Class<?>> seen, Set<String> names) {
        if (type == null || !seen.add(type)) {
            return;
        }
        for (Annotation annotation : type.getDeclaredAnnotations()) {
            addExtensions(annotation, seen, names);
        }
        addExtensions(type.getSuperclass(), seen, names);
        for (Class<?> implemented : type.getInterfaces()) {
            addExtensions(implemented, seen, names);
        }
    }

    private static void addExtensions(Annotation annotation, Set<Class<?>> seen, Set<String> names) {
        switch (annotation.annotationType().getName()) {
            case "org.junit.runner.RunWith" -> names.add(((Class<?>) call(annotation, "value")).getName());
            case "org.junit.jupiter.api.extension.ExtendWith" -> {
                for (Class<?> extension : (Class<?>[]) call(annotation, "value")) {
                    names.add(extension.getName());
                }
            }
            case "org.junit.jupiter.api.extension.Extensions" -> {
                for (Annotation repeated : (Annotation[]) call(annotation, "value")) {
                    addExtensions(repeated, seen, names);
                }
            }
            default -> addExtensions(annotation.annotationType(), seen, names);
        }
    }

    private static native boolean hasInitializer(Class<?> type);

    private static native void noteShared(String type, String owner);
}
