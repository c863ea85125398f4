package jdk.internal.heddle.junit;

import static jdk.internal.heddle.junit.Foreign.call;

import java.lang.annotation.Annotation;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.ServiceLoader;
import java.util.Set;
import java.util.function.BiPredicate;

/** Finds the extensions, runners and factories of arguments that a test class brings into play. */
final class Extensions {
    private static final String API = "org.junit.jupiter.api.extension.";
    private static final String SOURCES = "org.junit.jupiter.params.provider.";

    private static final List<String> EARLY_CALLBACKS = List.of(
            API + "InvocationInterceptor",
            API + "TestInstanceFactory",
            API + "TestInstancePostProcessor",
            API + "TestInstancePreConstructCallback",
            API + "TestTemplateInvocationContextProvider",
            SOURCES + "ArgumentsProvider");

    private Extensions() {}

    /** Those that the class's own annotations lead to, and those that may serve every class. */
    static Set<Class<?>> of(Class<?> type) {
        Set<Class<?>> found = named(annotationsOf(lineage(type)));
        if (Foreign.has(API + "Extension")) {
            for (ServiceLoader.Provider<?> provider : Foreign.providers(Foreign.load(API + "Extension"))) {
                found.add(provider.type());
            }
        }
        return found;
    }

    static Set<Class<?>> ofClassAndMembers(Class<?> type) {
        Set<Class<?>> found = of(type);
        for (Class<?> each : lineage(type)) {
            found.addAll(named(annotationsOf(List.of(each.getDeclaredMethods()))));
            for (Field field : each.getDeclaredFields()) {
                found.addAll(named(annotationsOf(List.of(field))));
                if (Foreign.annotation(field.getAnnotations(), API + "RegisterExtension") != null) {
                    found.add(field.getType());
                }
            }
        }
        return found;
    }

    /** Whether it may run for a test before that has an instance. An interface may stand for anything. */
    static boolean precedesInstance(Class<?> extension) {
        return extension.isInterface()
                || lineage(extension).stream().anyMatch(it -> EARLY_CALLBACKS.contains(it.getName()));
    }

    /** Whether each method that makes arguments is the class's own, and passes by its class and name. */
    static boolean hasOnlyFactories(Class<?> type, BiPredicate<Class<?>, String> passes) {
        List<String> names = new ArrayList<>();
        for (Class<?> each : lineage(type)) {
            for (Method method : each.getDeclaredMethods()) {
                for (Annotation annotation : annotationsOf(List.of(method))) {
                    String kind = annotation.annotationType().getName();
                    if (kind.equals(SOURCES + "FieldSource")) {
                        return false;
                    } else if (kind.equals(SOURCES + "MethodSource")) {
                        String[] given = (String[]) call(annotation, "value");
                        for (String name : given.length == 0 ? new String[] {""} : given) {
                            names.add(name.isBlank() ? method.getName() : name);
                        }
                    }
                }
            }
        }
        return names.stream()
                .allMatch(name -> name.chars().allMatch(Character::isJavaIdentifierPart)
                        && lineage(type).stream().allMatch(it -> passes.test(it, name)));
    }

    private static Set<Class<?>> named(List<Annotation> annotations) {
        Set<Class<?>> found = new HashSet<>();
        for (Annotation annotation : annotations) {
            switch (annotation.annotationType().getName()) {
                case "org.junit.runner.RunWith", SOURCES + "ArgumentsSource" ->
                    found.add((Class<?>) call(annotation, "value"));
                case API + "ExtendWith" -> found.addAll(List.of((Class<?>[]) call(annotation, "value")));
                default -> {}
            }
        }
        return found;
    }

    /** With their meta-annotations, and those that JUnit's containers repeat. */
    private static List<Annotation> annotationsOf(List<? extends AnnotatedElement> elements) {
        List<Annotation> all = new ArrayList<>();
        elements.forEach(it -> all.addAll(List.of(it.getDeclaredAnnotations())));
        Set<Class<?>> seen = new HashSet<>();
        for (int position = 0; position < all.size(); position++) {
            Class<?> type = all.get(position).annotationType();
            if (type.getName().equals(API + "Extensions")
                    || type.getName().startsWith(SOURCES) && type.getName().endsWith("Sources")) {
                all.addAll(List.of((Annotation[]) call(all.get(position), "value")));
            } else if (seen.add(type)) {
                all.addAll(List.of(type.getDeclaredAnnotations()));
            }
        }
        return all;
    }

    /** The class and all its supertypes but {@code Object}. */
    private static List<Class<?>> lineage(Class<?> type) {
        List<Class<?>> all = new ArrayList<>(List.of(type));
        for (int position = 0; position < all.size(); position++) {
            Class<?> parent = all.get(position).getSuperclass();
            if (parent != null && parent != Object.class) {
                all.add(parent);
            }
            all.addAll(List.of(all.get(position).getInterfaces()));
        }
        return all;
    }
}
