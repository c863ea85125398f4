package jdk.internal.heddle.junit;

import static jdk.internal.heddle.junit.Foreign.annotation;
import static jdk.internal.heddle.junit.Foreign.call;
import static jdk.internal.heddle.junit.Foreign.tell;

import java.lang.annotation.Annotation;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;

/** JUnit 4 without the platform. It also serves the tests of JUnit 3. */
final class JUnit4 implements Framework {
    static final String REQUEST = "org.junit.runner.Request";

    private static final String ENGINE = "junit4";
    private static final String TEST = "org.junit.Test";
    private static final String RUN_WITH = "org.junit.runner.RunWith";
    private static final String PLATFORM_SUITES = "org.junit.platform.suite.api.";

    /** JUnit 4's runner for those tests could not pick one out of a nested suite. */
    private final JUnit3 junit3 = new JUnit3();

    static boolean declaresOrder(Class<?> type) {
        Annotation[] annotations = type.getAnnotations();
        return annotation(annotations, "org.junit.FixMethodOrder") != null
                || annotation(annotations, "org.junit.runner.OrderWith") != null;
    }

    @Override
    public List<Node> discover(Class<?> type) {
        if (!isTestClass(type)) {
            return List.of();
        }
        PlainIds ids = new PlainIds(ENGINE, type, new HashMap<>());
        List<Method> methods = Foreign.annotatedMethods(type, TEST);
        boolean isIgnored = annotation(type.getAnnotations(), "org.junit.Ignore") != null;
        if (isIgnored && !methods.isEmpty()) {
            // The runner of an ignored class does not tell its tests.
            return methods.stream().map(method -> tree(description(type, method), type, ids)).toList();
        }
        if (annotation(type.getAnnotations(), RUN_WITH) == null && !isIgnored && JUnit3.hasOnlyCases(type)) {
            return junit3.discover(type);
        }
        return List.of(tree(call(runner(type), "getDescription"), type, ids));
    }

    @Override
    public boolean run(Run run) {
        Class<?> type = PlainIds.classOf(run.test, ENGINE);
        if (type == null) {
            return junit3.run(run);
        }
        PlainIds ids = new PlainIds(ENGINE, type, new HashMap<>());
        Object runner = runner(type);
        List<String> known = tree(call(runner, "getDescription"), type, ids).testIds();
        if (!run.isOpen() && !known.isEmpty() && !known.contains(run.test)) {
            return true;
        }
        Foreign.Handler chooser =
                (method, arguments) -> method.equals("describe") ? run.test : (Object) holds(arguments[0], ids, run);
        Object filter = Foreign.implement("org.junit.runner.manipulation.Filter", chooser, "shouldRun", "describe");
        if (!run.isOpen()) {
            tell(filter, "apply", runner);
        } else if (!JUnit4Children.offer(runner, ids, filter, run)) {
            return true;
        }

        Object notifier = Foreign.construct(Foreign.load("org.junit.runner.notification.RunNotifier"));
        Foreign.Handler events = (event, arguments) -> {
            switch (event) {
                case "testStarted" -> run.started(id(arguments[0], ids));
                case "testFinished" -> run.finished(id(arguments[0], ids));
                case "testIgnored" -> run.skipped(id(arguments[0], ids));
                case "testFailure" -> run.failed((Throwable) call(arguments[0], "getException"));
                default -> run.aborted();
            }
            return null;
        };
        tell(notifier, "addListener", Foreign.implement("org.junit.runner.notification.RunListener", events,
                "testStarted", "testFinished", "testIgnored", "testFailure", "testAssumptionFailure"));
        tell(runner, "run", notifier);
        return true;
    }

    private static boolean isTestClass(Class<?> type) {
        Annotation runWith = annotation(type.getAnnotations(), RUN_WITH);
        String runner = runWith == null ? null : ((Class<?>) call(runWith, "value")).getName();
        if (!JUnit3.isRunnable(type)) {
            return "org.junit.experimental.runners.Enclosed".equals(runner);
        }
        if (runner != null) {
            // The platform itself finds the tests of a class with that runner, unless it selects others.
            return !runner.equals("org.junit.platform.runner.JUnitPlatform") || isSuiteOfRunner(type);
        }
        return JUnit3.isTestClass(type) || !Foreign.annotatedMethods(type, TEST).isEmpty();
    }

    private static boolean isSuiteOfRunner(Class<?> type) {
        Annotation[] annotations = type.getAnnotations();
        return annotation(annotations, PLATFORM_SUITES + "Suite") == null
                && Arrays.stream(annotations).anyMatch(it -> it.annotationType().getName().startsWith(PLATFORM_SUITES + "Select"));
    }

    private static Object runner(Class<?> type) {
        return call(Foreign.callStatic(REQUEST, "aClass", type), "getRunner");
    }

    private static Object description(Class<?> type, Method method) {
        return Foreign.callStatic(
                "org.junit.runner.Description", "createTestDescription",
                type, method.getName(), method.getAnnotations());
    }

    private static Node tree(Object description, Class<?> outer, PlainIds ids) {
        Class<?> named = (Class<?>) call(description, "getTestClass");
        // Some versions put an invalid class's error in a class of JUnit's.
        Class<?> type = named == null || named.getName().startsWith("org.junit.") ? outer : named;
        Node node = new Node();
        node.label = named == null ? null : type.getName();
        for (Object child : children(description)) {
            node.children.add(tree(child, type, ids));
        }
        String method = (String) call(description, "getMethodName");
        if (node.children.isEmpty() && (method != null || named == null)) {
            // The invocations of a parameterized test are numbered later, as those of any JUnit.
            node.name = type.getName() + "#" + (method == null ? displayName(description) : unnumbered(method));
            node.label = method == null ? displayName(description) : method;
            node.id = ids.assign(displayName(description), node.name);
            describe(node, type, ((Collection<?>) call(description, "getAnnotations")).toArray(new Annotation[0]));
            addCategories(ids.type.getAnnotations(), node);
        }
        return node;
    }

    private static String unnumbered(String method) {
        int bracket = method.indexOf('[');
        return bracket > 0 ? method.substring(0, bracket) : method;
    }

    /** Adds what the annotations of a test's class and method say. */
    static void describe(Node test, Class<?> type, Annotation[] ofMethod) {
        test.isOrdered = declaresOrder(type);
        addCategories(ofMethod, test);
        addCategories(type.getAnnotations(), test);
    }

    private static void addCategories(Annotation[] annotations, Node node) {
        Annotation categories = annotation(annotations, "org.junit.experimental.categories.Category");
        for (Class<?> category : categories == null ? new Class<?>[0] : (Class<?>[]) call(categories, "value")) {
            addCategory(category, node);
        }
    }

    /** A test is also in the supertypes of its category. */
    private static void addCategory(Class<?> category, Node node) {
        if (category != null && category != Object.class) {
            node.tags.add(category.getName());
            addCategory(category.getSuperclass(), node);
            for (Class<?> extended : category.getInterfaces()) {
                addCategory(extended, node);
            }
        }
    }

    private static boolean holds(Object description, PlainIds ids, Run run) {
        for (Object child : children(description)) {
            if (holds(child, ids, run)) {
                return true;
            }
        }
        String id = id(description, ids);
        return id.equals(run.test) || run.ids.contains(id);
    }

    static String id(Object description, PlainIds ids) {
        return ids.of(displayName(description));
    }

    private static String displayName(Object description) {
        return (String) call(description, "getDisplayName");
    }

    static List<?> children(Object description) {
        return (List<?>) call(description, "getChildren");
    }
}
