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
        for (Annotation test : annotations(type, "Test")) {
            if (((String[]) call(test, "dependsOnGroups")).length > 0
                    || String.join("", (String[]) call(test, "dependsOnMethods")).contains(".")) {
                return true;
            }
        }
        return false;
    }

    /**
     * Whether a method has a data provider whose rows can run one at a time. Those of a parallel one
     * are meant to meet, and a provider's own choice of rows would be added to Heddle's.
     */
    static boolean hasSeparateRows(Class<?> type, Method method) {
        Annotation test = annotation(method, "Test");
        test = test == null ? annotation(method.getDeclaringClass(), "Test") : test;
        String name = test == null ? "" : (String) call(test, "dataProvider");
        if (name.isEmpty() || method.getParameterCount() == 0) {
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
