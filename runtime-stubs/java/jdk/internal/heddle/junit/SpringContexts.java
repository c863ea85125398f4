package jdk.internal.heddle.junit;

import static jdk.internal.heddle.junit.Foreign.call;
import static jdk.internal.heddle.junit.Foreign.callStatic;

import java.lang.reflect.Modifier;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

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

    private static final List<String> KNOWN_PACKAGES = List.of("org.springframework.", "org.mockito.", "org.junit.");

    private SpringContexts() {}

    /** Tells Heddle, for each class whose context can start ahead of it, the first that has the same. */
    static void group(String[] classes) {
        Map<Object, String> owners = new HashMap<>();
        for (String name : classes) {
            try {
                Class<?> type = Foreign.load(name);
                if (isSpringTest(type) && preparesNothing(type) && needsContextFirst(type)) {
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
            if (isSpringTest(type) && needsContextFirst(type)) {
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
        return call(bootstrapperOf(type), "buildMergedContextConfiguration");
    }

    private static Object bootstrapperOf(Class<?> type) {
        Object context = callStatic(PACKAGE + "BootstrapUtils", "createBootstrapContext", type);
        return callStatic(PACKAGE + "BootstrapUtils", "resolveTestContextBootstrapper", context);
    }

    private static boolean isSpringTest(Class<?> type) {
        return Extensions.of(type).stream().anyMatch(it -> DRIVERS.contains(it.getName()));
    }

    /** Whether the class has no set-up of its own that the context could depend on. */
    private static boolean preparesNothing(Class<?> type) {
        return !hasInitializer(type)
                && (type.getEnclosingClass() == null || Modifier.isStatic(type.getModifiers()))
                && Foreign.annotation(type.getAnnotations(), "org.junit.jupiter.api.Disabled") == null
                && Foreign.annotatedMethods(type, "org.junit.jupiter.api.BeforeAll").isEmpty()
                && Foreign.annotatedMethods(type, "org.junit.BeforeClass").isEmpty()
                && Extensions.of(type).stream().allMatch(SpringContexts::isKnown);
    }

    /** Whether nothing could matter that a test runs between the class's set-up and the context's start. */
    private static boolean needsContextFirst(Class<?> type) {
        for (Class<?> each = type; each != Object.class && each != null; each = each.getSuperclass()) {
            if (!areInert(each, "<init>")) {
                return false;
            }
        }
        List<?> listeners = (List<?>) call(bootstrapperOf(type), "getTestExecutionListeners");
        return listeners.stream().allMatch(it -> isKnown(it.getClass()))
                && Extensions.ofClassAndMembers(type).stream()
                        .allMatch(it -> isKnown(it) || !Extensions.precedesInstance(it))
                && Extensions.hasOnlyFactories(type, SpringContexts::areInert);
    }

    private static boolean isKnown(Class<?> type) {
        return KNOWN_PACKAGES.stream().anyMatch(type.getName()::startsWith);
    }

    private static native boolean areInert(Class<?> type, String method);

    private static native boolean hasInitializer(Class<?> type);

    private static native void noteShared(String type, String owner);
}
