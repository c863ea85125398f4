package jdk.internal.heddle;

import java.lang.reflect.Executable;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import jdk.internal.reflect.ConstructorAccessor;
import jdk.internal.reflect.MethodAccessor;

/** Calls a method or a constructor for core reflection. A native sets the fields. */
final class Invocation implements MethodAccessor, ConstructorAccessor {
    private Executable executable;
    private Class<?> instantiated;

    private Invocation() {}

    @Override
    public Object invoke(Object receiver, Object[] arguments) throws InvocationTargetException {
        Object[] prepared = prepare(executable, receiver, arguments);
        Class<?> result = ((Method) executable).getReturnType();
        try {
            if (result == void.class) {
                callVoid(receiver, executable, prepared);
                return null;
            }
            return result.isPrimitive()
                    ? box(result, callPrimitive(receiver, executable, prepared))
                    : callObject(receiver, executable, prepared);
        } catch (Throwable thrown) {
            throw new InvocationTargetException(thrown);
        }
    }

    /** Part of the interface since JDK 18. A method that wants its caller finds it on the stack. */
    public Object invoke(Object receiver, Object[] arguments, Class<?> caller) throws InvocationTargetException {
        return invoke(receiver, arguments);
    }

    @Override
    public Object newInstance(Object[] arguments) throws InstantiationException, InvocationTargetException {
        Object instance = allocate(instantiated);
        Object[] prepared = prepare(executable, instance, arguments);
        try {
            callVoid(instance, executable, prepared);
        } catch (Throwable thrown) {
            throw new InvocationTargetException(thrown);
        }
        return instance;
    }

    private static native Object allocate(Class<?> type) throws InstantiationException;

    private static native Object[] prepare(Executable executable, Object receiver, Object[] arguments);

    private static native void callVoid(Object receiver, Executable executable, Object[] arguments);

    private static native Object callObject(Object receiver, Executable executable, Object[] arguments);

    /** Returns the bits of the result, whatever its type. */
    private static native long callPrimitive(Object receiver, Executable executable, Object[] arguments);

    private static native Object box(Class<?> type, long bits);
}
