package jdk.internal.heddle.jcstress;

import java.lang.annotation.Annotation;
import java.lang.reflect.AnnotatedElement;

/** Reads jcstress's annotations by their simple names, since this is compiled without them. */
final class Annotations {
    private static final String PACKAGE = "org.openjdk.jcstress.annotations.";

    private Annotations() {}

    /** Null if the element has none. */
    static Annotation find(AnnotatedElement element, String name) {
        for (Annotation annotation : element.getAnnotations()) {
            if (annotation.annotationType().getName().equals(PACKAGE + name)) {
                return annotation;
            }
        }
        return null;
    }

    static boolean has(AnnotatedElement element, String name) {
        return find(element, name) != null;
    }

    static Object value(Annotation annotation, String attribute) {
        try {
            return annotation.annotationType().getMethod(attribute).invoke(annotation);
        } catch (ReflectiveOperationException refused) {
            throw new IllegalStateException(refused);
        }
    }

    /** The name of the constant that an attribute holds. */
    static String constant(Annotation annotation, String attribute) {
        return ((Enum<?>) value(annotation, attribute)).name();
    }
}
