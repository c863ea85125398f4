package jdk.internal.heddle.junit;

import static jdk.internal.heddle.junit.Foreign.call;
import static jdk.internal.heddle.junit.Foreign.construct;
import static jdk.internal.heddle.junit.Foreign.load;
import static jdk.internal.heddle.junit.Foreign.tell;

import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/**
 * Cuts the suites of a build down to what one class needs, since TestNG prepares every class of a suite.
 * The settings are system properties, which {@code project/testng.rs} makes.
 */
final class TestNgSuites {
    /** The place of a class that no suite file names. */
    static final int ALONE = 0;

    private static final String XML = "org.testng.xml.";
    private static final String SUREFIRE_SELECTOR = "org.apache.maven.surefire.testng.utils.GroupMatcherMethodSelector";
    private static final int PRIORITY_OF_SUREFIRE_SELECTOR = 9999;

    /** An {@code XmlTest}, and the classes in its suite that are there for the sake of another. */
    record Part(Object test, List<String> others) {}

    /** An {@code XmlTest} with its {@code XmlClass}es, those of its packages included. */
    private record Place(Object test, List<Object> classes) {}

    private final List<Place> places = new ArrayList<>();
    private final Set<String> listeners = new LinkedHashSet<>(settings("listeners"));

    TestNgSuites() {
        for (int number = 0; setting("suite." + number) != null; number++) {
            Class<?> moved = Foreign.find(XML + "internal.Parser");
            Object parser = construct(moved == null ? load(XML + "Parser") : moved, setting("suite." + number));
            tell(parser, "setLoadClasses", false);
            ((Collection<?>) call(parser, "parse")).forEach(this::add);
        }
    }

    /** Null if it is not set. */
    static String setting(String name) {
        return System.getProperty("heddle.testng." + name);
    }

    /** Whether the suite names some rows of the method's data provider. */
    static boolean choosesRows(Object method) {
        Object xmlClass = call(call(method, "getTestClass"), "getXmlClass");
        for (Object included : xmlClass == null ? List.of() : list(xmlClass, "getIncludedMethods")) {
            if (call(included, "getName").equals(call(method, "getMethodName"))
                    && !list(included, "getInvocationNumbers").isEmpty()) {
                return true;
            }
        }
        return false;
    }

    /** The numbers, from 1, of the {@code <test>}s that have the class; or else {@link #ALONE}. */
    List<Integer> placesOf(Class<?> type) {
        List<Integer> found = new ArrayList<>();
        for (int i = 0; i < places.size(); i++) {
            if (names(places.get(i).classes).contains(type.getName())) {
                found.add(i + 1);
            }
        }
        return found.isEmpty() ? List.of(ALONE) : found;
    }

    Part forListing(Class<?> type, int place) {
        return part(type, place, List.of());
    }

    Part forRun(Class<?> type, int place) {
        return part(type, place, settings("shared"));
    }

    /** A suite with only these classes. All but the first are there for its sake. */
    static Part alone(List<String> classes) {
        Object suite = construct(load(XML + "XmlSuite"));
        tell(suite, "setName", "Default suite");
        Object test = construct(load(XML + "XmlTest"), suite);
        tell(test, "setName", "Default test");
        classes.forEach(name -> list(test, "getXmlClasses").add(construct(load(XML + "XmlClass"), name)));
        return new Part(test, classes.subList(1, classes.size()));
    }

    /** A {@code TestNG} that writes no reports, and has none of the user's settings. */
    static Object bare(Part part) {
        Object testNg = construct(load(TestNg.MAIN));
        tell(testNg, "setUseDefaultListeners", false);
        tell(testNg, "setVerbose", 0);
        tell(testNg, "setXmlSuites", new ArrayList<>(List.of(call(part.test, "getSuite"))));
        return testNg;
    }

    Object configured(Part part) {
        Object testNg = bare(part);
        tell(testNg, "setListenerClasses", listeners.stream().map(Foreign::load).toList());
        if (setting("object-factory") != null) {
            tell(testNg, "setObjectFactory", load(setting("object-factory")));
        }
        String included = setting("groups");
        String excluded = setting("excluded-groups");
        if (places.isEmpty() && Foreign.has(SUREFIRE_SELECTOR)) {
            Foreign.reflectively(() -> load(SUREFIRE_SELECTOR)
                    .getMethod("setGroups", String.class, String.class).invoke(null, included, excluded));
            tell(testNg, "addMethodSelector", SUREFIRE_SELECTOR, PRIORITY_OF_SUREFIRE_SELECTOR);
            return testNg;
        }
        if (included != null) {
            tell(testNg, "setGroups", included);
        }
        if (excluded != null) {
            tell(testNg, "setExcludedGroups", excluded);
        }
        return testNg;
    }

    private void add(Object suite) {
        List<Object> children = new ArrayList<>(list(suite, "getChildSuites"));
        list(suite, "getChildSuites").clear();
        list(suite, "getSuiteFiles").clear();
        children.forEach(this::add);
        list(suite, "getListeners").forEach(name -> listeners.add((String) name));
        list(suite, "getListeners").clear();
        // Each test is checked by itself, so TestNG's threads for whole tests would only add schedules.
        Class<?> modes = Foreign.find(XML + "XmlSuite$ParallelMode");
        Object sequential = modes == null ? "false" : Foreign.callStatic(modes.getName(), "getValidParallel", "none");
        tell(suite, "setParallel", sequential);
        for (Object test : list(suite, "getTests")) {
            tell(test, "setParallel", sequential);
            List<Object> classes = new ArrayList<>(list(test, "getXmlClasses"));
            for (Object holder : List.of(suite, test)) {
                list(holder, "getXmlPackages").forEach(it -> classes.addAll(list(it, "getXmlClasses")));
            }
            list(test, "getXmlPackages").clear();
            if (settings("tests").isEmpty() || settings("tests").contains(call(test, "getName"))) {
                places.add(new Place(test, classes));
            }
        }
        list(suite, "getXmlPackages").clear();
    }

    /** {@code shared} are the classes whose set-up or listeners hold for their whole suite. */
    private Part part(Class<?> type, int place, List<String> shared) {
        if (place == ALONE) {
            List<String> needed = needed(type, settings("classes"), settings("classes"), shared);
            return alone(TestNgClasses.withDependencies(needed, settings("unselected")));
        }
        Place own = places.get(place - 1);
        Object suite = call(own.test, "getSuite");
        List<Place> siblings = places.stream().filter(it -> call(it.test, "getSuite") == suite).toList();
        List<String> all = new ArrayList<>(names(own.classes));
        siblings.forEach(it -> all.addAll(names(it.classes)));
        List<String> needed = needed(type, names(own.classes), all, shared);
        List<Object> tests = new ArrayList<>();
        for (Place sibling : siblings) {
            List<Object> kept = new ArrayList<>(sibling.classes);
            kept.removeIf(it -> !needed.contains(name(it)) || sibling != own && names(own.classes).contains(name(it)));
            tell(sibling.test, "setXmlClasses", kept);
            if (!kept.isEmpty()) {
                tests.add(sibling.test);
            }
        }
        tell(suite, "setTests", tests);
        return new Part(own.test, needed.subList(1, needed.size()));
    }

    /** The class, those beside it if it may depend on them, and one of the suite for each shared class. */
    private static List<String> needed(Class<?> type, List<String> beside, List<String> inSuite, List<String> shared) {
        Set<String> needed = new LinkedHashSet<>(List.of(type.getName()));
        if (TestNgClasses.mayDependOnOthers(type)) {
            needed.addAll(beside);
        }
        for (String name : shared) {
            Class<?> declaring = load(name);
            if (needed.stream().noneMatch(it -> isConcrete(it, declaring))) {
                inSuite.stream().filter(it -> isConcrete(it, declaring)).findFirst().ifPresent(needed::add);
            }
        }
        return new ArrayList<>(needed);
    }

    private static boolean isConcrete(String name, Class<?> supertype) {
        Class<?> type = load(name);
        return supertype.isAssignableFrom(type) && !Modifier.isAbstract(type.getModifiers());
    }

    private static List<String> names(List<Object> xmlClasses) {
        return xmlClasses.stream().map(TestNgSuites::name).toList();
    }

    private static String name(Object xmlClass) {
        return (String) call(xmlClass, "getName");
    }

    private static List<String> settings(String name) {
        return setting(name) == null ? List.of() : List.of(setting(name).split(","));
    }

    @SuppressWarnings("unchecked")
    private static List<Object> list(Object holder, String getter) {
        return (List<Object>) call(holder, getter);
    }
}
