package java.lang.invoke;

/**
 * Resolves constants and call sites with the JDK's own code. Each result is kept under a key for
 * the rest of the execution. A signature is the parameter types followed by the return type.
 */
final class HeddleLinker {
    private HeddleLinker() {}

    static void resolveMethodType(String key, Class<?>[] signature) {
        keep(key, new Object[] {methodType(signature)});
    }

    /** {@code type} is the type of a field, or the signature of a method. */
    static void resolveMethodHandle(
            String key, Class<?> caller, int kind, Class<?> owner, String name, Object type) {
        try {
            Object resolved = type instanceof Class<?>[] signature ? methodType(signature) : type;
            keep(key, new Object[] {
                MethodHandleNatives.linkMethodHandleConstant(caller, kind, owner, name, resolved)
            });
        } catch (LinkageError failure) {
            keep(key, failure);
        }
    }

    /**
     * Runs a bootstrap method. {@code type} is the type of a dynamic constant, or the signature of
     * a call site. {@code method} and {@code arguments} are indexes into the caller's pool.
     */
    static void bootstrap(
            String key, Class<?> caller, String name, Object type, int method, int[] arguments) {
        try {
            MethodHandle handle = (MethodHandle) constant(caller, method);
            Object[] values = arguments.length == 0 ? null : new Object[arguments.length];
            for (int i = 0; i < arguments.length; i++) {
                values[i] = constant(caller, arguments[i]);
            }
            Object result = type instanceof Class<?>[] signature
                    ? CallSite.makeSite(handle, name, methodType(signature), values, caller)
                    : ConstantBootstraps.makeConstant(handle, name, (Class<?>) type, values, caller);
            keep(key, new Object[] {result});
        } catch (LinkageError failure) {
            keep(key, failure);
        }
    }

    /** Keeps the method that a signature-polymorphic call runs, and the last argument for it. */
    static void linkMethod(
            String key, Class<?> caller, Class<?> owner, String name, Class<?>[] signature) {
        int kind = MethodHandleInfo.REF_invokeVirtual;
        Object[] appendix = new Object[1];
        MemberName invoker = MethodHandleNatives.linkMethod(
                caller, kind, owner, name, methodType(signature), appendix);
        keep(key, new Object[] {invoker, appendix[0]});
    }

    private static MethodType methodType(Class<?>[] signature) {
        int count = signature.length - 1;
        Class<?>[] parameters = new Class<?>[count];
        System.arraycopy(signature, 0, parameters, 0, count);
        return MethodHandleNatives.findMethodHandleType(signature[count], parameters);
    }

    /** An entry of a constant pool, boxed if it is a number. */
    private static native Object constant(Class<?> owner, int index);

    /** Keeps an array of results or a throwable, unless another thread has been first. */
    private static native void keep(String key, Object outcome);
}
