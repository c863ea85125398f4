package jdk.internal.heddle.junit;

import static jdk.internal.heddle.junit.Foreign.call;
import static jdk.internal.heddle.junit.Foreign.callStatic;
import static jdk.internal.heddle.junit.Foreign.implement;
import static jdk.internal.heddle.junit.Foreign.tell;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;

/** Has TestNG run one test, after those that it depends on, and passes on what TestNG reports. */
final class TestNgRun {
    private static final String INTERNAL = "org.testng.internal.";

    private final Run run;
    private final TestNgMethods methods;
    private final Object xmlTest;
    /** Null unless the test is a row of a data provider. */
    private final TestNgRows rows;

    /** The {@code ITestNGMethod}s to run. Null until TestNG has offered them. */
    private List<Object> chosen;

    private boolean isFound;
    private boolean isReported;

    /** The running invocations of another test, which may have a pool of threads. */
    private int others;

    TestNgRun(Run run, TestNgMethods methods, Object xmlTest) {
        this.run = run;
        this.methods = methods;
        this.xmlTest = xmlTest;
        this.rows = TestNgRows.of(run);
    }

    void execute(Object testNg) {
        tell(testNg, "addListener", implement("org.testng.IMethodInterceptor", this::intercept, "intercept"));
        tell(testNg, "addListener", implement("org.testng.ITestListener", this::heardOfTest,
                "onStart", "onFinish", "onTestStart", "onTestSuccess", "onTestFailure", "onTestSkipped",
                "onTestFailedButWithinSuccessPercentage"));
        tell(testNg, "addListener", implement("org.testng.IConfigurationListener2", this::heardOfSetUp,
                "beforeConfiguration", "onConfigurationSuccess", "onConfigurationFailure", "onConfigurationSkip"));
        try {
            tell(testNg, "run");
        } catch (Throwable failure) {
            run.failed(failure);
        }
        if (rows != null) {
            rows.leave();
        }
        if (!isFound) {
            Tests.noteProblem("TestNG no longer has " + run.test);
        } else if (!isReported && rows == null) {
            // One of the project's interceptors has removed the test.
            run.aborted();
        }
    }

    private Object intercept(String event, Object[] arguments) {
        List<Object> instances = new ArrayList<>();
        if (call(arguments[1], "getCurrentXmlTest") == xmlTest) {
            if (chosen == null) {
                choose((Object[]) call(arguments[1], "getAllTestMethods"));
            }
            instances.addAll((List<?>) arguments[0]);
            instances.removeIf(instance -> !isChosen(call(instance, "getMethod")));
            // The order in which an interceptor leaves them takes the place of their priorities.
            instances.sort(Comparator.comparingInt(instance -> TestNgMethods.priority(call(instance, "getMethod"))));
        }
        return instances;
    }

    private void choose(Object[] all) {
        chosen = new ArrayList<>();
        Map<Object, String> ids = new IdentityHashMap<>();
        for (Object method : all) {
            String id = methods.id(method);
            ids.put(method, id);
            if (run.isOpen()) {
                run.offer(id, () -> chosen.add(method));
            } else if (run.ids.contains(id) || run.test.startsWith(id)) {
                chosen.add(method);
            }
        }
        if (run.isOpen()) {
            run.runChosenChildren();
        }
        for (Object method : chosen) {
            isFound |= run.test.startsWith(ids.get(method));
            if (rows != null && run.test.startsWith(ids.get(method))) {
                tell(method, "setInvocationNumbers", rows.indices());
            }
        }
        for (int i = 0; i < chosen.size(); i++) {
            for (Object needed : dependencies(chosen.get(i), all)) {
                if (!isChosen(needed)) {
                    chosen.add(needed);
                }
            }
        }
    }

    private static List<Object> dependencies(Object method, Object[] all) {
        List<Object> needed = new ArrayList<>();
        if (((String[]) call(method, "getMethodsDependedUpon")).length > 0) {
            needed.addAll(List.of((Object[]) callStatic(INTERNAL + "MethodHelper", "findDependedUponMethods", method, all)));
        }
        for (String group : (String[]) call(method, "getGroupsDependedUpon")) {
            Object members = callStatic(INTERNAL + "MethodGroupsHelper", "findMethodsThatBelongToGroup", method, all, group);
            needed.addAll(List.of((Object[]) members));
        }
        return needed;
    }

    private boolean isChosen(Object method) {
        return chosen.stream().anyMatch(it -> Foreign.ask(it, "equals", method));
    }

    private Object heardOfSetUp(String event, Object[] arguments) {
        if (event.equals("onConfigurationFailure") && arguments.length == 1) {
            run.failed((Throwable) call(arguments[0], "getThrowable"));
        } else if (event.equals("beforeConfiguration") && rows != null && rows.hasBegun()) {
            Object method = call(arguments[0], "getMethod");
            if (Foreign.ask(method, "isBeforeMethodConfiguration")) {
                rows.enter();
            } else if (!Foreign.ask(method, "isAfterMethodConfiguration") || Foreign.ask(method, "isLastTimeOnly")) {
                rows.leave();
                Run.beginSharedTeardown();
            }
        }
        return null;
    }

    private synchronized Object heardOfTest(String event, Object[] arguments) {
        if (event.startsWith("onTest")) {
            String id = methods.id(call(arguments[0], "getMethod"));
            if (!run.test.startsWith(id)) {
                heardOfOther(event, arguments[0], id);
            } else if (rows != null) {
                heardOfRow(event, arguments[0]);
            } else {
                run.started(run.test);
                heardOfOwn(event, arguments[0]);
            }
        }
        return null;
    }

    private void heardOfRow(String event, Object result) {
        // What befalls the method as a whole, or a provider that fails to give a row, has no arguments.
        boolean hasArguments = ((Object[]) call(result, "getParameters")).length > 0;
        if (!hasArguments && !rows.hasBegun()) {
            rows.leave();
            heardOfOwn(event, result);
            return;
        }
        rows.enter();
        if (rows.isOwnNext()) {
            run.started(run.test);
            heardOfOwn(event, result);
        } else if (hasArguments && event.equals("onTestFailure")) {
            run.failed((Throwable) call(result, "getThrowable"));
        }
        if (!event.equals("onTestStart") && !(event.equals("onTestSkipped") && isTriedAgain(result))) {
            rows.endRow();
        }
    }

    private void heardOfOwn(String event, Object result) {
        isReported = true;
        switch (event) {
            case "onTestStart" -> {}
            case "onTestFailure" -> run.failed((Throwable) call(result, "getThrowable"));
            case "onTestSkipped" -> {
                if (!isTriedAgain(result)) {
                    failIfProviderThrew((Throwable) call(result, "getThrowable"));
                    run.aborted();
                }
            }
            default -> run.finished(run.test);
        }
    }

    /** TestNG wraps what a data provider throws, and by default only skips the test. */
    private void failIfProviderThrew(Throwable reason) {
        Throwable cause = reason != null && reason.getClass() == RuntimeException.class ? reason.getCause() : null;
        if (cause != null && !Foreign.load("org.testng.SkipException").isInstance(cause)) {
            run.failed(cause);
        }
    }

    private void heardOfOther(String event, Object result, String id) {
        run.started(id);
        if (event.equals("onTestStart")) {
            others++;
            return;
        }
        if (event.equals("onTestFailure")) {
            run.failed((Throwable) call(result, "getThrowable"));
        }
        others = Math.max(0, others - 1);
        if (others == 0) {
            run.finished(id);
        }
    }

    /** TestNG reports a failure as skipped if a retry analyzer wants another attempt. */
    private static boolean isTriedAgain(Object result) {
        if (Foreign.hasMethod(result, "wasRetried")) {
            return Foreign.ask(result, "wasRetried");
        }
        Object failure = call(result, "getThrowable");
        return failure != null && !Foreign.load("org.testng.SkipException").isInstance(failure)
                && call(call(result, "getMethod"), "getRetryAnalyzer") != null;
    }
}
