package heddle.maven;

import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

/** An object of Maven's, or null. It is called by name, so that building Heddle needs no jar of Maven. */
final class Foreign {
    final Object value;

    Foreign(Object value) {
        this.value = value;
    }

    static Foreign create(String className, Object... arguments) {
        Object[] values = unwrap(arguments);
        try {
            for (Constructor<?> constructor : Class.forName(className).getConstructors()) {
                if (takes(constructor, values)) {
                    return new Foreign(constructor.newInstance(values));
                }
            }
            throw new NoSuchMethodException(className);
        } catch (ReflectiveOperationException failure) {
            throw unchecked(failure);
        }
    }

    Foreign call(String name, Object... arguments) {
        Object[] values = unwrap(arguments);
        try {
            for (Method method : value.getClass().getMethods()) {
                if (method.getName().equals(name) && takes(method, values)) {
                    method.setAccessible(true);
                    return new Foreign(method.invoke(value, values));
                }
            }
            throw new NoSuchMethodException(value.getClass().getName() + "." + name);
        } catch (ReflectiveOperationException failure) {
            throw unchecked(failure);
        }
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
        Object all = call(getter).value;
        List<Foreign> elements = new ArrayList<>();
        for (Object element : all instanceof Object[] ? Arrays.asList((Object[]) all) : (Iterable<?>) all) {
            elements.add(new Foreign(element));
        }
        return elements;
    }

    Map<?, ?> map(String getter) {
        return (Map<?, ?>) call(getter).value;
    }

    private static Object[] unwrap(Object[] arguments) {
        return Arrays.stream(arguments).map(it -> it instanceof Foreign ? ((Foreign) it).value : it).toArray();
    }

    private static boolean takes(Executable executable, Object[] values) {
        Class<?>[] types = executable.getParameterTypes();
        boolean fits = types.length == values.length;
        for (int i = 0; fits && i < types.length; i++) {
            fits = values[i] == null || types[i].isInstance(values[i]);
        }
        return fits;
    }

    private static IllegalStateException unchecked(ReflectiveOperationException failure) {
        Throwable cause = failure instanceof InvocationTargetException ? failure.getCause() : failure;
        return new IllegalStateException(cause.toString(), cause);
    }
}
