package jdk.internal.heddle.junit;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.ServiceConfigurationError;

/**
 * The main class of a test suite. It prepares the user's JUnit without running any of the user's
 * code, and waits. Each copy of the VM then lists some classes' tests, or runs one test.
 */
public final class Tests {
    private Tests() {}

    public static void main(String[] unused) {
        List<Framework> frameworks;
        try {
            frameworks = frameworks();
        } catch (RuntimeException | LinkageError | ServiceConfigurationError problem) {
            noteProblem(problem);
            return;
        }
        if (frameworks.isEmpty()) {
            noteProblem("the class path holds no JUnit, no TestNG and no jcstress");
            return;
        }
        warmUp(frameworks);
        String[] ids = awaitRequest();
        String owner = ownerOfSetUp();
        if (owner != null) {
            SpringContexts.start(Foreign.load(owner));
            ids = awaitRequestInSetUp();
        }
        if (asksForSetUps()) {
            SpringContexts.group(classesToList());
        } else if (ids == null) {
            Listing.list(frameworks, classesToList());
        } else {
            runInRegions(frameworks, new Run(Arrays.asList(ids)));
            endTest();
            judgeUnreadFailures();
        }
    }

    /** jcstress, the platform's engines, and the TestNG and JUnit 3 or 4 that none of them serves. */
    private static List<Framework> frameworks() {
        List<Framework> frameworks = new ArrayList<>();
        if (Foreign.has(Jcstress.TEST)) {
            frameworks.add(new Jcstress());
        }
        Platform platform = Foreign.has(Platform.ENGINE) ? new Platform() : null;
        if (platform != null) {
            frameworks.add(platform);
        }
        if (Foreign.has(MissingJupiter.TEST) && (platform == null || !platform.hasEngine(Platform.JUPITER))) {
            frameworks.add(new MissingJupiter());
        }
        if (Foreign.has(TestNg.MAIN) && (platform == null || !platform.hasEngine(TestNg.ENGINE))) {
            frameworks.add(new TestNg());
        }
        if (platform == null || !platform.servesJUnit4()) {
            if (Foreign.has(JUnit4.REQUEST)) {
                frameworks.add(new JUnit4());
            } else if (Foreign.has(JUnit3.TEST)) {
                frameworks.add(new JUnit3());
            }
        }
        return frameworks;
    }

    /** Runs an empty test, so that no real one has to initialise and link JUnit again. */
    private static void warmUp(List<Framework> frameworks) {
        ClassLoader loader = ClassLoader.getSystemClassLoader();
        Class<?> sample = defineSample(loader, loader.getUnnamedModule());
        for (Framework framework : frameworks) {
            try {
                framework.warmUp(sample);
            } catch (RuntimeException | LinkageError problem) {
                // Listing a real class will meet the same problem, and report it.
            }
        }
    }

    private static void run(List<Framework> frameworks, Run run) {
        if (choosesChildren()) {
            run.open();
        }
        for (Framework framework : frameworks) {
            if (framework.run(run)) {
                return;
            }
        }
    }

    static void noteProblem(Throwable problem) {
        StringBuilder text = new StringBuilder(problem.toString());
        Throwable cause = problem.getCause();
        for (int depth = 0; cause != null && depth < 8; depth++, cause = cause.getCause()) {
            text.append("\ncaused by ").append(cause);
        }
        noteProblem(text.toString());
    }

    static native void noteProblem(String description);

    /** A class with one empty test, for JUnit 4 and later. */
    private static native Class<?> defineSample(ClassLoader loader, Module module);

    /** Each copy goes on from here. Returns the ids of the tests to run, or null for a listing. */
    private static native String[] awaitRequest();

    /** The class whose set-up the test shares with others, or null. */
    private static native String ownerOfSetUp();

    /** Copies go on from here too, with that set-up behind them. */
    private static native String[] awaitRequestInSetUp();

    private static native boolean asksForSetUps();

    private static native String[] classesToList();

    private static native boolean choosesChildren();

    /** Calls {@link #run}. JUnit's code between two of the user's methods is then atomic. */
    private static native void runInRegions(List<Framework> frameworks, Run run);

    private static native void endTest();

    /** Those that tasks have left in futures. It may wait for the threads that the test leaves behind. */
    private static native void judgeUnreadFailures();
}
