// expect: same-as-java
// release: 11
// A bootstrap method runs once for each instruction or constant, and its failure is remembered.
import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodHandles.Lookup;
import java.lang.invoke.MethodType;
import java.lang.invoke.MutableCallSite;
import java.lang.reflect.InvocationTargetException;
import java.util.Arrays;

public class Bootstraps {
    private static MutableCallSite lastSite;

    static Object bootstrap(Lookup caller, String name, Object type, Object... arguments) {
        System.out.println("bootstrap " + caller + " " + name + " " + type + " " + Arrays.toString(arguments));
        if (name.equals("broken")) {
            throw new IllegalStateException();
        }
        return type instanceof MethodType ? lastSite = new MutableCallSite(returning(20)) : (Object) 21L;
    }

    static MethodHandle returning(long value) {
        return MethodHandles.constant(long.class, value);
    }

    /** Writes a class with instructions that javac never emits. */
    static final class Writer {
        private static final int UTF8 = 1, INTEGER = 3, CLASS = 7, METHOD = 10, NAME_AND_TYPE = 12;
        private static final int METHOD_HANDLE = 15, METHOD_TYPE = 16, DYNAMIC = 17, INVOKE_DYNAMIC = 18;
        private static final int LDC2_W = 0x14, LADD = 0x61, LRETURN = 0xad, INVOKEDYNAMIC = 0xba;
        private static final int REF_INVOKE_STATIC = 6, PUBLIC = 1, PUBLIC_STATIC = 9, JAVA_11 = 55;

        private final ByteArrayOutputStream pool = new ByteArrayOutputStream();
        private final ByteArrayOutputStream rest = new ByteArrayOutputStream();
        private int entries;

        byte[] write() throws IOException {
            String descriptor = MethodType
                    .methodType(Object.class, Lookup.class, String.class, Object.class, Object[].class)
                    .toMethodDescriptorString();
            int method = entry(METHOD, entry(CLASS, text("Bootstraps")), nameAndType("bootstrap", descriptor));
            pool.write(METHOD_HANDLE);
            int handle = entry(REF_INVOKE_STATIC, method);
            int site = entry(INVOKE_DYNAMIC, 0, nameAndType("site", "()J"));
            int broken = entry(INVOKE_DYNAMIC, 0, nameAndType("broken", "()J"));
            int constant = entry(DYNAMIC, 0, nameAndType("constant", "J"));

            put(rest, PUBLIC, entry(CLASS, text("Written")), entry(CLASS, text("java/lang/Object")), 0, 0, 3);
            method("sites", INVOKEDYNAMIC, 0, site, 0, 0, INVOKEDYNAMIC, 0, site, 0, 0, LADD, LRETURN);
            method("constants", LDC2_W, 0, constant, LDC2_W, 0, constant, LADD, LRETURN);
            method("broken", INVOKEDYNAMIC, 0, broken, 0, 0, LRETURN);
            put(rest, 1, text("BootstrapMethods"), 0, 12, 1, handle, 3);
            put(rest, entry(INTEGER, 0, 7), entry(METHOD_TYPE, text("(I)V")), handle);

            ByteArrayOutputStream file = new ByteArrayOutputStream();
            put(file, 0xcafe, 0xbabe, 0, JAVA_11, entries + 1);
            pool.writeTo(file);
            rest.writeTo(file);
            return file.toByteArray();
        }

        private void method(String name, int... code) throws IOException {
            put(rest, PUBLIC_STATIC, text(name), text("()J"), 1, text("Code"), 0, 12 + code.length, 4, 0, 0, code.length);
            Arrays.stream(code).forEach(rest::write);
            put(rest, 0, 0);
        }

        private int nameAndType(String name, String type) throws IOException {
            return entry(NAME_AND_TYPE, text(name), text(type));
        }

        private int text(String text) throws IOException {
            pool.write(UTF8);
            new DataOutputStream(pool).writeUTF(text);
            return ++entries;
        }

        private int entry(int tag, int... shorts) {
            pool.write(tag);
            put(pool, shorts);
            return ++entries;
        }

        private static void put(ByteArrayOutputStream out, int... shorts) {
            for (int value : shorts) {
                out.write(value >> 8);
                out.write(value);
            }
        }
    }

    public static void main(String[] args) throws Exception {
        Class<?> written = MethodHandles.lookup().defineClass(new Writer().write());
        for (String name : new String[] {"sites", "sites", "constants", "constants", "broken", "broken"}) {
            try {
                System.out.println(written.getMethod(name).invoke(null));
            } catch (InvocationTargetException e) {
                System.out.println(e.getCause().getClass());
            }
            lastSite.setTarget(returning(100));
        }
    }
}
