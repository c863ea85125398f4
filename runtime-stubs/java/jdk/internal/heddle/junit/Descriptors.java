package jdk.internal.heddle.junit;

import static jdk.internal.heddle.junit.Foreign.ask;
import static jdk.internal.heddle.junit.Foreign.call;
import static jdk.internal.heddle.junit.Foreign.hasMethod;

import java.lang.reflect.AnnotatedElement;
import java.util.Optional;
import java.util.Set;

/** Reads the platform's trees of {@code TestDescriptor}s. */
final class Descriptors {
    private static final String JUPITER = "org.junit.jupiter.api.";

    private final Configuration configuration;

    Descriptors(Configuration configuration) {
        this.configuration = configuration;
    }

    static String id(Object descriptor) {
        return call(descriptor, "getUniqueId").toString();
    }

    /** {@code outer} is the class that the descriptor belongs to, unless it names its own. */
    Node tree(Object descriptor, Class<?> outer) {
        Object source = Foreign.optional(descriptor, "getSource");
        String kind = source == null ? "" : source.getClass().getSimpleName();
        boolean isMethod = kind.equals("MethodSource");
        boolean namesClass = isMethod || kind.equals("ClassSource");
        Class<?> named = namesClass ? Foreign.find((String) call(source, "getClassName")) : null;
        Class<?> type = named == null ? outer : named;

        Node node = new Node();
        node.label = isMethod || named == null ? null : named.getName();
        for (Object child : (Set<?>) call(descriptor, "getChildren")) {
            node.children.add(tree(child, type));
        }
        boolean makesTests = hasMethod(descriptor, "mayRegisterTests") ? ask(descriptor, "mayRegisterTests") : isMethod;
        if (node.children.isEmpty() && (ask(descriptor, "isTest") || makesTests)) {
            node.id = id(descriptor);
            Object name = isMethod ? call(source, "getMethodName") : call(descriptor, "getDisplayName");
            node.name = type.getName() + "#" + name;
            node.label = name.toString();
            for (Object tag : (Set<?>) call(descriptor, "getTags")) {
                node.tags.add((String) call(tag, "getName"));
            }
        }
        if (!descriptor.getClass().getName().startsWith("org.junit.jupiter.")) {
            node.isOrdered = node.id != null && JUnit4.declaresOrder(type);
        } else if (isMethod) {
            node.isRepeated = annotation((AnnotatedElement) call(descriptor, "getTestMethod"), "RepeatedTest") != null;
            node.isOrdered = ordersMethods(descriptor);
        } else if (named != null) {
            String declared = declaredOrderer(descriptor, "TestClassOrder", true);
            node.isOrdered = isOrder(declared, "junit.jupiter.testclass.order.default");
        }
        return node;
    }

    private boolean ordersMethods(Object method) {
        // Nested classes have inherited their orderer since the version that let them opt out.
        boolean isInherited = Foreign.has(JUPITER + "MethodOrderer$Default");
        String declared = declaredOrderer(method, "TestMethodOrder", isInherited);
        return isOrder(declared, "junit.jupiter.testmethod.order.default");
    }

    /** A random order declares that the tests do not depend on each other. */
    private boolean isOrder(String declared, String parameter) {
        boolean isDefault = declared == null || declared.endsWith("Orderer$Default");
        String orderer = isDefault ? configuration.get(parameter) : declared;
        return orderer != null && !(orderer.startsWith(JUPITER) && orderer.trim().endsWith("$Random"));
    }

    /** The name of the orderer that an annotation on the descriptor's parent names, or null. */
    private static String declaredOrderer(Object descriptor, String annotation, boolean isInherited) {
        Object parent = Foreign.optional(descriptor, "getParent");
        if (parent == null || !hasMethod(parent, "getTestClass")) {
            return null;
        }
        Object found = annotation((Class<?>) call(parent, "getTestClass"), annotation);
        if (found != null) {
            return ((Class<?>) call(found, "value")).getName();
        }
        return isInherited ? declaredOrderer(parent, annotation, true) : null;
    }

    /** One of Jupiter's, wherever JUnit would find it; or null. */
    private static Object annotation(AnnotatedElement element, String name) {
        Class<?> type = Foreign.find(JUPITER + name);
        if (type == null) {
            return null;
        }
        String support = "org.junit.platform.commons.support.AnnotationSupport";
        return ((Optional<?>) Foreign.callStatic(support, "findAnnotation", element, type)).orElse(null);
    }
}
