package jdk.internal.heddle.junit;

import java.lang.annotation.Annotation;
import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.ServiceLoader;

/** Uses the classes of the user's JUnit by name, so that any version will do. */
final class Foreign {
    /** What an object made by {@link #implement} does when it is called. */
    interface Handler {
        Object answer(String method, Object[] arguments);
    }

    private Foreign() {}

    /** Null if the class path lacks it. */
    static Class<?> find(String name) {
        try {
            return Class.forName(name, false, ClassLoader.getSystemClassLoader());
        } catch (ClassNotFoundException absent) {
            return null;
        }
    }

    static boolean has(String name) {
        return find(name) != null;
    }

    static Class<?> load(String name) {
        Class<?> type = find(name);
        if (type == null) {
            throw new NoClassDefFoundError(name);
        }
        return type;
    }

    /** Calls the method of this name that takes the arguments and returns an object. */
    static Object call(Object target, String name, Object... arguments) {
        return callForObject(target.getClass(), target, name, arguments);
    }

    static Object callStatic(String type, String name, Object... arguments) {
        return callForObject(load(type), null, name, arguments);
    }

    /** The content of the {@code Optional} that a method returns, or null. */
    static Object optional(Object target, String name) {
        return ((Optional<?>) call(target, name)).orElse(null);
    }

    /** Calls a method that returns a boolean. */
    static native boolean ask(Object target, String name, Object... arguments);

    /** Calls a method that returns an int. */
    static native int count(Object target, String name, Object... arguments);

    /** Calls a method that returns nothing. */
    static native void tell(Object target, String name, Object... arguments);

    static native boolean hasMethod(Object target, String name);

    /** An instance of an interface, or of a subclass, whose methods of these names go to a handler. */
    static Object implement(String type, Handler handler, String... methods) {
        return newAdapter(load(type), handler, methods);
    }

    /** The providers of a service on the class path. Those of java.base would have to be declared. */
    static List<ServiceLoader.Provider<?>> providers(Class<?> service) {
        ClassLoader loader = ClassLoader.getSystemClassLoader();
        Object found = callStatic("java.util.ServiceLoader", "load", service, loader, loader.getUnnamedModule());
        return new ArrayList<>(((ServiceLoader<?>) found).stream().toList());
    }

    /** Uses the public constructor that takes the arguments. */
    static Object construct(Class<?> type, Object... arguments) {
        for (Constructor<?> constructor : type.getConstructors()) {
            if (takes(constructor.getParameterTypes(), arguments)) {
                return reflectively(() -> constructor.newInstance(arguments));
            }
        }
        throw new NoSuchMethodError("a constructor of " + type.getName());
    }

    interface Reflection {
        Object run() throws ReflectiveOperationException;
    }

    static Object reflectively(Reflection reflection) {
        try {
            return reflection.run();
        } catch (InvocationTargetException thrown) {
            throw new IllegalStateException(thrown.getCause());
        } catch (ReflectiveOperationException refused) {
            throw new IllegalStateException(refused);
        }
    }

    /** The annotation of this name among some, or null. */
    static Annotation annotation(Annotation[] annotations, String name) {
        for (Annotation annotation : annotations) {
            if (annotation.annotationType().getName().equals(name)) {
                return annotation;
            }
        }
        return null;
    }

    /** The methods of a class and its superclasses that have an annotation of this name. */
    static List<Method> annotatedMethods(Class<?> type, String name) {
        List<Method> methods = new ArrayList<>();
        for (; type != null && type != Object.class; type = type.getSuperclass()) {
            for (Method method : type.getDeclaredMethods()) {
                if (annotation(method.getAnnotations(), name) != null) {
                    methods.add(method);
                }
            }
        }
        return methods;
    }

    private static boolean takes(Class<?>[] parameters, Object[] arguments) {
        boolean fits = parameters.length == arguments.length;
        for (int i = 0; fits && i < arguments.length; i++) {
            fits = arguments[i] == null || parameters[i].isInstance(arguments[i]);
        }
        return fits;
    }

    /** Unlike reflection, these natives fill no caches, which would split states. */
    private static native Object callForObject(Class<?> type, Object target, String name, Object[] arguments);

    private static native Object newAdapter(Class<?> type, Handler handler, String[] methods);
}
