package jdk.internal.heddle.junit;

import static jdk.internal.heddle.junit.Foreign.call;

import java.lang.annotation.Annotation;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.List;

/** What TestNG's annotations say of a class, before TestNG has made an instance of it. */
final class TestNgClasses {
    private static final String ANNOTATIONS = "org.testng.annotations.";

    private TestNgClasses() {}

    static boolean hasTests(Class<?> type) {
        boolean isInner = type.isMemberClass() && !Modifier.isStatic(type.getModifiers());
        return !Modifier.isAbstract(type.getModifiers()) && !isInner
                && (isFactory(type) || !annotations(type, "Test").isEmpty() && !isLeftToFactory(type));
    }

    /** TestNG also takes the public classes inside a class that it is given. */
    static boolean holdsTests(Class<?> type) {
        for (Class<?> nested : type.getClasses()) {
            if (nested.getDeclaringClass() == type && (!annotations(nested, "Test").isEmpty() || holdsTests(nested))) {
                return true;
            }
        }
        return false;
    }

    static boolean isFactory(Class<?> type) {
        return !annotations(type, "Factory").isEmpty();
    }

    /** Whether one of its tests names a group, or a method by its class. */
    static boolean mayDependOnOthers(Class<?> type) {
        return !namesInTests(type, "dependsOnGroups").isEmpty()
                || String.join("", namesInTests(type, "dependsOnMethods")).contains(".");
    }

    /** The classes, and then those of the others on whose tests they depend. */
    static List<String> withDependencies(List<String> classes, List<String> others) {
        List<String> all = new ArrayList<>(classes);
        for (int i = 0; i < all.size() && !others.isEmpty(); i++) {
            Class<?> type = Foreign.load(all.get(i));
            if (mayDependOnOthers(type)) {
                for (String other : others) {
                    if (!all.contains(other) && dependsOn(type, Foreign.load(other))) {
                        all.add(other);
                    }
                }
            }
        }
        return all;
    }

    /** What a factory makes is not known yet, and may be anything. */
    private static boolean dependsOn(Class<?> type, Class<?> other) {
        List<String> methods = new ArrayList<>();
        for (Method method : other.getMethods()) {
            methods.add(other.getName() + "." + method.getName());
            methods.add(method.getDeclaringClass().getName() + "." + method.getName());
        }
        return isFactory(other)
                || anyMatches(namesInTests(type, "dependsOnGroups"), namesInTests(other, "groups"))
                || anyMatches(namesInTests(type, "dependsOnMethods"), methods);
    }

    private static boolean anyMatches(List<String> patterns, List<String> names) {
        return patterns.stream().anyMatch(it -> names.stream().anyMatch(name -> name.equals(it) || name.matches(it)));
    }

    private static List<String> namesInTests(Class<?> type, String element) {
        List<String> names = new ArrayList<>();
        annotations(type, "Test").forEach(test -> names.addAll(List.of((String[]) call(test, element))));
        return names;
    }

    /**
     * Whether a method has a data provider whose rows run once each, and one at a time. Those of a
     * parallel one are meant to meet, and a provider's own choice of rows would be added to Heddle's.
     */
    static boolean hasSeparateRows(Class<?> type, Method method) {
        Annotation test = annotation(method, "Test");
        test = test == null ? annotation(method.getDeclaringClass(), "Test") : test;
        String name = test == null ? "" : (String) call(test, "dataProvider");
        if (name.isEmpty() || method.getParameterCount() == 0 || Foreign.count(test, "invocationCount") > 1) {
            return false;
        }
        Class<?> named = (Class<?>) call(test, "dataProviderClass");
        for (Method source : Foreign.annotatedMethods(named == Object.class ? type : named, ANNOTATIONS + "DataProvider")) {
            Annotation provider = annotation(source, "DataProvider");
            String given = (String) call(provider, "name");
            if (name.equals(given.isEmpty() ? source.getName() : given)) {
                return !Foreign.ask(provider, "parallel")
                        && !(Foreign.hasMethod(provider, "indices") && ((int[]) call(provider, "indices")).length > 0);
            }
        }
        return false;
    }

    /** TestNG cannot make an instance, so the tests are found with the factory that does. */
    private static boolean isLeftToFactory(Class<?> type) {
        for (Constructor<?> constructor : type.getDeclaredConstructors()) {
            if (constructor.getParameterCount() == 0 || constructor.getAnnotations().length > 0) {
                return false;
            }
        }
        return TestNgSuites.setting("has-factories") != null && annotations(type, "Guice").isEmpty();
    }

    /** Those on a class and its superclasses, and on their methods and constructors. */
    private static List<Annotation> annotations(Class<?> type, String name) {
        List<AnnotatedElement> elements = new ArrayList<>(List.of(type.getMethods()));
        elements.removeIf(method -> !((Method) method).isDefault());
        for (; type != null && type != Object.class; type = type.getSuperclass()) {
            elements.add(type);
            elements.addAll(List.of(type.getDeclaredMethods()));
            elements.addAll(List.of(type.getDeclaredConstructors()));
        }
        return elements.stream().map(element -> annotation(element, name)).filter(it -> it != null).toList();
    }

    private static Annotation annotation(AnnotatedElement element, String name) {
        return Foreign.annotation(element.getAnnotations(), ANNOTATIONS + name);
    }
}
