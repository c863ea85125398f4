package jdk.internal.heddle.junit;

import static jdk.internal.heddle.junit.Foreign.call;
import static jdk.internal.heddle.junit.Foreign.implement;
import static jdk.internal.heddle.junit.Foreign.tell;

import java.net.URL;
import java.net.URLClassLoader;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** TestNG without the platform. Each class is run as a suite of its own, with what it needs of the others. */
final class TestNg implements Framework {
    static final String MAIN = "org.testng.TestNG";
    /** The engine that runs TestNG on the platform. */
    static final String ENGINE = "org.junit.support.testng.engine.TestNGTestEngine";

    private final TestNgSuites suites = new TestNgSuites();

    @Override
    public List<Node> discover(Class<?> type) {
        List<Node> roots = new ArrayList<>();
        if (TestNgClasses.hasTests(type) || TestNgClasses.holdsTests(type)) {
            for (int place : suites.placesOf(type)) {
                roots.add(list(new TestNgMethods(type, place), suites.forListing(type, place)));
            }
        }
        return roots;
    }

    @Override
    public boolean run(Run run) {
        TestNgMethods methods = TestNgMethods.of(run.test);
        if (methods != null) {
            TestNgSuites.Part part = suites.forRun(methods.root, methods.place);
            new TestNgRun(run, methods, part.test()).execute(suites.configured(part));
        }
        return methods != null;
    }

    @Override
    public void warmUp(Class<?> sample) {
        TestNgMethods methods = new TestNgMethods(sample, TestNgSuites.ALONE);
        TestNgSuites.Part part = TestNgSuites.alone(List.of(sample.getName()));
        Object testNg = TestNgSuites.bare(part);
        // The listeners that the class path declares are the user's code.
        tell(testNg, "setServiceLoaderClassLoader", new URLClassLoader(new URL[0], null));
        new TestNgRun(new Run(List.of(methods.sampleId())), methods, part.test()).execute(testNg);
    }

    private Node list(TestNgMethods methods, TestNgSuites.Part part) {
        List<Object> found = new ArrayList<>();
        // TestNG knows its methods when it tells of a suite's start, and has then run none of them.
        RuntimeException enough = new RuntimeException();
        Foreign.Handler started = (event, arguments) -> {
            found.addAll((List<?>) call(arguments[0], "getAllMethods"));
            throw enough;
        };
        Object testNg = suites.configured(part);
        tell(testNg, "addListener", implement("org.testng.ISuiteListener", started, "onStart"));
        try {
            tell(testNg, "run");
        } catch (RuntimeException thrown) {
            if (thrown != enough) {
                throw thrown;
            }
        }
        found.removeIf(method -> !methods.isOwn(method, part.others()) || !Foreign.ask(method, "getEnabled"));
        found.sort(Comparator.comparingInt(TestNgMethods::priority).thenComparing(methods::id));

        Node root = new Node();
        root.label = (String) call(call(part.test(), "getSuite"), "getName");
        boolean isOrdered = found.stream().map(TestNgMethods::priority).distinct().count() > 1;
        for (Object method : found) {
            Node test = new Node();
            test.id = methods.id(method);
            test.label = (String) call(method, "getMethodName");
            test.name = TestNgMethods.classOf(method).getName() + "#" + test.label;
            test.isOrdered = isOrdered;
            test.tags.addAll(List.of((String[]) call(method, "getGroups")));
            root.children.add(test);
        }
        return root;
    }
}
