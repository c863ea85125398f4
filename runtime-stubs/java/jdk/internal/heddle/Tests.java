package jdk.internal.heddle;

import java.lang.annotation.Annotation;
import java.lang.reflect.Array;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * The main class of a test suite. It has the user's JUnit Platform discover the tests, and then
 * run the one that Heddle names. It calls the platform's methods by name, so that any version will do.
 */
public final class Tests implements InvocationHandler {
    private static final String LAUNCHER = "org.junit.platform.launcher.";

    private final String test;

    private Tests(String test) {
        this.test = test;
    }

    /** The arguments are the classes to look into. */
    public static void main(String[] classes) throws ClassNotFoundException {
        Object launcher;
        try {
            launcher = callStatic(LAUNCHER + "core.LauncherFactory", "create");
            discover(launcher, classes);
        } catch (RuntimeException | LinkageError problem) {
            for (Throwable cause = problem; cause != null; cause = cause.getCause()) {
                noteProblem(cause.toString());
            }
            return;
        }
        String test = awaitTest();
        Class<?> listener = load(LAUNCHER + "TestExecutionListener");
        Object listeners = Array.newInstance(listener, 1);
        Class<?>[] interfaces = {listener};
        Array.set(listeners, 0, Proxy.newProxyInstance(listener.getClassLoader(), interfaces, new Tests(test)));
        execute(launcher, request(List.of(select("selectUniqueId", test))), listeners);
        endTest();
    }

    private static void discover(Object launcher, String[] classes) throws ClassNotFoundException {
        List<Object> selectors = new ArrayList<>();
        for (String name : classes) {
            selectors.add(select("selectClass", name));
        }
        Object plan = call(launcher, "discover", request(selectors));
        for (Object engine : (Set<?>) call(plan, "getRoots")) {
            list(plan, engine, null);
        }
    }

    /** Notes the tests below a node of the plan, and the methods that will make tests when run. */
    private static void list(Object plan, Object node, String outerClass) throws ClassNotFoundException {
        Object source = ((Optional<?>) call(node, "getSource")).orElse(null);
        String kind = source == null ? "" : source.getClass().getSimpleName();
        boolean isMethod = kind.equals("MethodSource");
        String className = isMethod || kind.equals("ClassSource") ? (String) call(source, "getClassName") : outerClass;
        Set<?> children = (Set<?>) call(plan, "getChildren", node);
        boolean isTest = isTest(node);
        if (children.isEmpty() && (isTest || isMethod)) {
            String name = (String) (isMethod ? call(source, "getMethodName") : call(node, "getDisplayName"));
            boolean isRepeated = !isTest && isRepeated(className, name);
            noteTest((String) call(node, "getUniqueId"), className + "#" + name, isRepeated);
        }
        for (Object child : children) {
            list(plan, child, className);
        }
    }

    private static boolean isRepeated(String className, String name) throws ClassNotFoundException {
        for (Class<?> type = load(className); type != null; type = type.getSuperclass()) {
            for (Method method : type.getDeclaredMethods()) {
                for (Annotation annotation : method.getName().equals(name) ? method.getAnnotations() : new Annotation[0]) {
                    if (annotation.annotationType().getName().equals("org.junit.jupiter.api.RepeatedTest")) {
                        return true;
                    }
                }
            }
        }
        return false;
    }

    /** The listener's side. */
    @Override
    public Object invoke(Object proxy, Method method, Object[] arguments) {
        switch (method.getName()) {
            case "executionStarted" -> started(arguments[0]);
            case "executionSkipped" -> {
                started(arguments[0]);
                noteSkipped();
            }
            case "executionFinished" -> finished(arguments[0], arguments[1]);
            case "equals" -> {
                return proxy == arguments[0];
            }
            case "hashCode" -> {
                return 0;
            }
            case "toString" -> {
                return "Heddle's listener";
            }
            default -> {}
        }
        return null;
    }

    private void started(Object node) {
        if (test.equals(call(node, "getUniqueId"))) {
            noteReached(isTest(node));
        }
    }

    private void finished(Object node, Object result) {
        switch (((Enum<?>) call(result, "getStatus")).name()) {
            case "FAILED" -> {
                Object failure = ((Optional<?>) call(result, "getThrowable")).orElse(null);
                Threads.fail(failure == null ? new AssertionError("the test failed") : (Throwable) failure);
            }
            case "ABORTED" -> noteSkipped();
            default -> {
                if (test.equals(call(node, "getUniqueId"))) {
                    notePassed();
                }
            }
        }
    }

    private static Object select(String how, String what) throws ClassNotFoundException {
        return callStatic("org.junit.platform.engine.discovery.DiscoverySelectors", how, what);
    }

    private static Object request(List<Object> selectors) throws ClassNotFoundException {
        Object builder = callStatic(LAUNCHER + "core.LauncherDiscoveryRequestBuilder", "request");
        call(builder, "selectors", selectors);
        // Time is virtual, so a test's own limit would only hide a deadlock.
        call(builder, "configurationParameter", "junit.jupiter.execution.timeout.mode", "disabled");
        call(builder, "configurationParameter", "junit.jupiter.execution.parallel.enabled", "false");
        return call(builder, "build");
    }

    private static Class<?> load(String name) throws ClassNotFoundException {
        return Class.forName(name, false, ClassLoader.getSystemClassLoader());
    }

    private static Object callStatic(String type, String name, Object... arguments)
            throws ClassNotFoundException {
        return invokeNamed(load(type), null, name, arguments);
    }

    private static Object call(Object target, String name, Object... arguments) {
        return invokeNamed(target.getClass(), target, name, arguments);
    }

    /** Calls the method of this name that takes the arguments, without filling reflection's caches. */
    private static native Object invokeNamed(Class<?> type, Object target, String name, Object[] arguments);

    /** Calls the launcher, whose own code then runs in single steps. */
    private static native void execute(Object launcher, Object request, Object listeners);

    private static native boolean isTest(Object node);

    private static native void noteProblem(String description);

    private static native void noteTest(String id, String name, boolean isRepeated);

    /** Each test goes on from here, in a copy of the VM. Returns its unique id. */
    private static native String awaitTest();

    private static native void noteReached(boolean isTest);

    private static native void noteSkipped();

    private static native void notePassed();

    private static native void endTest();
}
