package jdk.internal.heddle.jcstress;

import java.lang.reflect.Method;

/** A call of an actor, an arbiter or a signal. What the method throws comes out unwrapped. */
final class Call {
    private final Method method;
    private final boolean isVoid;
    private final boolean isPrimitive;

    /** The receiver comes first, unless the method is static. */
    private final Object[] arguments;

    Call(Method method, Object[] arguments) {
        this.method = method;
        this.isVoid = method.getReturnType() == void.class;
        this.isPrimitive = method.getReturnType().isPrimitive();
        this.arguments = arguments;
    }

    void make() throws Exception {
        if (isVoid) {
            callVoid(method, arguments);
        } else if (isPrimitive) {
            callPrimitive(method, arguments);
        } else {
            callObject(method, arguments);
        }
    }

    private static native void callVoid(Method method, Object[] arguments);

    private static native long callPrimitive(Method method, Object[] arguments);

    private static native Object callObject(Method method, Object[] arguments);
}
