package jdk.internal.heddle.junit;

import static jdk.internal.heddle.junit.Foreign.call;
import static jdk.internal.heddle.junit.Foreign.tell;

import java.lang.annotation.Annotation;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Collections;
import java.util.Enumeration;
import java.util.IdentityHashMap;
import java.util.List;

/** JUnit 3, from its own jar or from that of JUnit 4. */
final class JUnit3 implements Framework {
    static final String TEST = "junit.framework.Test";

    private static final String ENGINE = "junit3";
    private static final String CASE = "junit.framework.TestCase";
    private static final String SUITE = "junit.framework.TestSuite";

    /** Whether a runner would try it. One that is not public may then fail. */
    static boolean isRunnable(Class<?> type) {
        int modifiers = type.getModifiers();
        boolean isInner = type.getName().contains("$") && !Modifier.isStatic(modifiers) && type.isMemberClass();
        return !Modifier.isAbstract(modifiers) && !isInner;
    }

    static boolean isTestClass(Class<?> type) {
        return Foreign.load(CASE).isAssignableFrom(type) || suiteMethod(type) != null;
    }

    /** False for a suite that holds an adapter for the tests of JUnit 4. */
    static boolean hasOnlyCases(Class<?> type) {
        return isTestClass(type) && holdsOnlyCases(suite(type));
    }

    @Override
    public List<Node> discover(Class<?> type) {
        return isRunnable(type) && isTestClass(type) ? List.of(tree(suite(type), ids(type))) : List.of();
    }

    @Override
    public boolean run(Run run) {
        Class<?> type = PlainIds.classOf(run.test, ENGINE);
        if (type == null) {
            return false;
        }
        PlainIds ids = ids(type);
        Object suite = suite(type);
        tree(suite, ids);
        for (String id : run.ids) {
            Object part = partWith(suite, ids, id);
            if (part != null) {
                tell(part, "run", resultOfOnly(id, ids, run));
            }
        }
        return true;
    }

    /** A {@code TestResult} that leaves out the other cases inside a decorator. */
    private static Object resultOfOnly(String wanted, PlainIds ids, Run run) {
        Foreign.Handler events = (event, arguments) -> {
            String id = ids.of(arguments[0]);
            switch (event) {
                case "run" -> {
                    if (id.equals(wanted)) {
                        runCase(arguments[0], id, run);
                    }
                }
                case "startTest" -> run.started(id);
                case "endTest" -> run.finished(id);
                default -> run.failed((Throwable) arguments[1]);
            }
            return null;
        };
        return Foreign.implement(
                "junit.framework.TestResult", events, "run", "startTest", "endTest", "addError", "addFailure");
    }

    private static void runCase(Object test, String id, Run run) {
        run.started(id);
        try {
            tell(test, "runBare");
        } catch (Throwable failure) {
            run.failed(failure);
        }
        run.finished(id);
    }

    /** Leaves out the suites, and so the set-ups, that are not around the test. Null if it is not there. */
    private static Object partWith(Object test, PlainIds ids, String id) {
        List<?> children = children(test);
        if (children == null) {
            return id.equals(ids.of(test)) ? test : null;
        }
        for (Object child : children) {
            Object part = partWith(child, ids, id);
            if (part != null) {
                return test.getClass() == Foreign.load(SUITE) ? part : test;
            }
        }
        return null;
    }

    private static boolean holdsOnlyCases(Object test) {
        List<?> children = children(test);
        return children == null
                ? Foreign.load(CASE).isInstance(test)
                : children.stream().allMatch(JUnit3::holdsOnlyCases);
    }

    private static PlainIds ids(Class<?> type) {
        return new PlainIds(ENGINE, type, new IdentityHashMap<>());
    }

    private static Method suiteMethod(Class<?> type) {
        Method method = publicMethod(type, "suite");
        boolean fits = method != null
                && Modifier.isStatic(method.getModifiers())
                && Foreign.load(TEST).isAssignableFrom(method.getReturnType());
        return fits ? method : null;
    }

    private static Method publicMethod(Class<?> type, String name) {
        try {
            return type.getMethod(name);
        } catch (NoSuchMethodException none) {
            return null;
        }
    }

    private static Object suite(Class<?> type) {
        Method method = suiteMethod(type);
        return method == null
                ? Foreign.construct(Foreign.load(SUITE), type)
                : Foreign.reflectively(() -> method.invoke(null));
    }

    private static Node tree(Object test, PlainIds ids) {
        Node node = new Node();
        List<?> children = children(test);
        if (children == null) {
            String method = String.valueOf(Foreign.load(CASE).isInstance(test) ? call(test, "getName") : test);
            // A suite stands for an invalid class by a failing case of its own.
            Class<?> type = test.getClass().getName().startsWith("junit.") ? ids.type : test.getClass();
            node.name = type.getName() + "#" + method;
            node.label = method;
            node.id = ids.assign(test, node.name);
            Method declared = publicMethod(type, method);
            JUnit4.describe(node, type, declared == null ? new Annotation[0] : declared.getAnnotations());
        } else {
            for (Object child : children) {
                node.children.add(tree(child, ids));
            }
        }
        return node;
    }

    /** Null for a test that is neither a suite nor a decorator. */
    private static List<?> children(Object test) {
        if (Foreign.load(SUITE).isInstance(test)) {
            return Collections.list((Enumeration<?>) call(test, "tests"));
        }
        return Foreign.load("junit.extensions.TestDecorator").isInstance(test) ? List.of(call(test, "getTest")) : null;
    }
}
