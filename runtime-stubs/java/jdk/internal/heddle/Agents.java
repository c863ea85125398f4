package jdk.internal.heddle;

import java.security.ProtectionDomain;

/** What the JVM does for {@code java.lang.instrument}, whose types this module cannot name. */
final class Agents {
    private Agents() {}

    static void retransform(Object instrumentation, Class<?>[] classes) {
        for (Class<?> type : classes) {
            redefine(type, transform(instrumentation, type, definition(type), true));
        }
    }

    static void redefineAll(Object instrumentation, Object[] definitions) {
        for (Object definition : definitions) {
            Class<?> type = classOf(definition);
            byte[] bytes = transform(instrumentation, type, bytesOf(definition), false);
            redefine(type, transform(instrumentation, type, bytes, true));
            keepDefinition(type, bytes.clone());
        }
    }

    /** Runs the transformers that can retransform, or those that cannot. */
    private static byte[] transform(Object instrumentation, Class<?> type, byte[] bytes, boolean areCapable) {
        ClassLoader loader = type.getClassLoader();
        String name = type.getName().replace('.', '/');
        ProtectionDomain domain = loader == null ? null : type.getProtectionDomain();
        byte[] changed =
                callTransformers(instrumentation, type.getModule(), loader, name, type, domain, bytes, areCapable);
        return changed == null ? bytes : changed;
    }

    private static native byte[] callTransformers(
            Object instrumentation,
            Module module,
            ClassLoader loader,
            String name,
            Class<?> type,
            ProtectionDomain domain,
            byte[] bytes,
            boolean areCapable);

    /** A copy of what a retransformation starts from. Throws for a class that cannot be modified. */
    private static native byte[] definition(Class<?> type);

    private static native void keepDefinition(Class<?> type, byte[] bytes);

    private static native void redefine(Class<?> type, byte[] bytes);

    private static native Class<?> classOf(Object definition);

    private static native byte[] bytesOf(Object definition);
}
