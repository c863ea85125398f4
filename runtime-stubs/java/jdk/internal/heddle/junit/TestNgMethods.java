package jdk.internal.heddle.junit;

import static jdk.internal.heddle.junit.Foreign.call;

import java.lang.reflect.Method;
import java.util.List;
import java.util.StringJoiner;

/** Unique ids for the {@code ITestNGMethod}s that one class gives in one place of a suite. Traces store them. */
final class TestNgMethods {
    private static final String START = "[engine:testng-native]/[class:";
    private static final String PLACE = "]/[suite:";

    /** The class that TestNG is asked about, which may be a factory for others. */
    final Class<?> root;
    /** See {@link TestNgSuites#placesOf}. */
    final int place;

    TestNgMethods(Class<?> root, int place) {
        this.root = root;
        this.place = place;
    }

    /** Null if the id is another framework's. */
    static TestNgMethods of(String id) {
        if (!id.startsWith(START)) {
            return null;
        }
        int end = id.indexOf(']', START.length());
        int place = id.startsWith(PLACE, end)
                ? Integer.parseInt(id, end + PLACE.length(), id.indexOf(']', end + 1), 10)
                : TestNgSuites.ALONE;
        return new TestNgMethods(Foreign.load(id.substring(START.length(), end)), place);
    }

    static Class<?> classOf(Object method) {
        return (Class<?>) call(call(method, "getTestClass"), "getRealClass");
    }

    static int priority(Object method) {
        return Foreign.count(method, "getPriority");
    }

    /** TestNG also takes the classes inside a class. {@code others} are there only for the sake of the root. */
    boolean isOwn(Object method, List<String> others) {
        Class<?> type = classOf(method);
        return type == root || isInsideRoot(type) || TestNgClasses.isFactory(root) && !others.contains(type.getName());
    }

    String id(Object method) {
        Class<?> type = classOf(method);
        Method declared = (Method) call(call(method, "getConstructorOrMethod"), "getMethod");
        StringJoiner name = new StringJoiner(",", type.getName() + "#" + declared.getName() + "(", ")");
        for (Class<?> parameter : declared.getParameterTypes()) {
            name.add(parameter.getTypeName().replace("[]", "..."));
        }
        // A suite's own choice of rows would be added to Heddle's.
        boolean isTemplate = TestNgClasses.hasSeparateRows(type, declared) && !TestNgSuites.choosesRows(method);
        // A nested class is also found by itself, as the same tests.
        Class<?> home = isInsideRoot(type) && place == TestNgSuites.ALONE && TestNgClasses.hasTests(type) ? type : root;
        return id(home, isTemplate ? "test-template" : "test", name.toString(), instanceNumber(method));
    }

    /** That of the method with which TestNG is warmed up. */
    String sampleId() {
        return id(root, "test", root.getName() + "#test()", 1);
    }

    private String id(Class<?> home, String kind, String name, int instance) {
        String suite = place == TestNgSuites.ALONE ? "" : PLACE + place;
        return START + home.getName() + suite + "]/[" + kind + ":" + name + "#" + instance + "]";
    }

    private boolean isInsideRoot(Class<?> type) {
        return type.getName().startsWith(root.getName() + "$");
    }

    /** By the order in which a factory has made them, since TestNG orders its methods by hashes. */
    private static int instanceNumber(Object method) {
        Object instance = call(method, "getInstance");
        Object[] all = (Object[]) call(call(method, "getTestClass"), "getInstances", true);
        for (int i = 0; i < all.length; i++) {
            boolean isWrapped = all[i].getClass().getName().equals("org.testng.internal.ParameterInfo");
            if (instance == (isWrapped ? call(all[i], "getInstance") : all[i])) {
                return i + 1;
            }
        }
        return 1;
    }
}
