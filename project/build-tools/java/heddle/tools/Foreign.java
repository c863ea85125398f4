package heddle.tools;

import java.lang.reflect.Array;
import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;

/** An object of a build tool's, or null. It is called by name, so that any version of the tool will do. */
final class Foreign {
    final Object value;

    Foreign(Object value) {
        this.value = value;
    }

    /** Null if there is no such class. */
    static Class<?> find(String className) {
        try {
            return Class.forName(className, false, Foreign.class.getClassLoader());
        } catch (ClassNotFoundException absent) {
            return null;
        }
    }

    static Foreign create(String className, Object... arguments) {
        return createIn(Foreign.class.getClassLoader(), className, arguments);
    }

    static Foreign createIn(ClassLoader loader, String className, Object... arguments) {
        Object[] values = unwrap(arguments);
        try {
            for (Constructor<?> constructor : Class.forName(className, true, loader).getDeclaredConstructors()) {
                if (takes(constructor, values)) {
                    constructor.setAccessible(true);
                    return new Foreign(constructor.newInstance(values));
                }
            }
            throw new NoSuchMethodException(className);
        } catch (ReflectiveOperationException failure) {
            throw unchecked(failure);
        }
    }

    /** The method need not be public. If the object is a class, it may be a static one of that. */
    Foreign call(String name, Object... arguments) {
        Object[] values = unwrap(arguments);
        try {
            Method method = method(name, values);
            if (method == null) {
                throw new NoSuchMethodException(value.getClass().getName() + "." + name);
            }
            method.setAccessible(true);
            if (values.length < method.getParameterCount()) {
                values = new Object[] {Array.newInstance(method.getParameterTypes()[0].getComponentType(), 0)};
            }
            return new Foreign(method.invoke(value, values));
        } catch (ReflectiveOperationException failure) {
            throw unchecked(failure);
        }
    }

    boolean has(String name, Object... arguments) {
        return method(name, unwrap(arguments)) != null;
    }

    /** Null in a version that lacks the getter. */
    Foreign optional(String getter) {
        return has(getter) ? call(getter) : new Foreign(null);
    }

    boolean is(String name, Object... arguments) {
        return (Boolean) call(name, arguments).value;
    }

    /** What a getter returns, as text or null. */
    String text(String getter) {
        return call(getter).text();
    }

    String text() {
        return value == null ? null : value.toString();
    }

    /** The elements of the array or collection that a getter returns. */
    List<Foreign> list(String getter) {
        return call(getter).list();
    }

    /** Null has none. */
    List<Foreign> list() {
        List<Foreign> elements = new ArrayList<>();
        if (value != null) {
            for (Object element : value instanceof Object[] ? Arrays.asList((Object[]) value) : (Iterable<?>) value) {
                elements.add(new Foreign(element));
            }
        }
        return elements;
    }

    List<String> texts() {
        return list().stream().map(Foreign::text).filter(Objects::nonNull).collect(Collectors.toList());
    }

    Map<?, ?> map(String getter) {
        Object map = call(getter).value;
        return map == null ? Collections.emptyMap() : (Map<?, ?>) map;
    }

    private Method method(String name, Object[] values) {
        Class<?> type = value instanceof Class ? (Class<?>) value : value.getClass();
        List<Method> methods = new ArrayList<>(Arrays.asList(type.getMethods()));
        for (; type != null; type = type.getSuperclass()) {
            methods.addAll(Arrays.asList(type.getDeclaredMethods()));
        }
        return methods.stream().filter(it -> it.getName().equals(name) && takes(it, values)).findFirst().orElse(null);
    }

    private static Object[] unwrap(Object[] arguments) {
        return Arrays.stream(arguments).map(it -> it instanceof Foreign ? ((Foreign) it).value : it).toArray();
    }

    private static boolean takes(Executable executable, Object[] values) {
        Class<?>[] types = executable.getParameterTypes();
        if (values.length == 0 && types.length == 1 && executable instanceof Method) {
            return executable.isVarArgs();
        }
        boolean fits = types.length == values.length;
        for (int i = 0; fits && i < types.length; i++) {
            fits = values[i] == null || types[i].isInstance(values[i]);
        }
        return fits;
    }

    private static IllegalStateException unchecked(ReflectiveOperationException failure) {
        Throwable cause = failure instanceof InvocationTargetException ? failure.getCause() : failure;
        // The tool's own refusals are meant for the user.
        boolean isRefusal = cause.getClass().getName().startsWith("org.apache.maven.");
        return new IllegalStateException(isRefusal ? cause.getMessage() : cause.toString(), cause);
    }
}
