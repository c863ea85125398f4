// expect: same-as-java
// release: 11
// Child-first loaders give one name several classes, each with its own statics, and broken classes give linkage errors.
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.concurrent.Callable;
import java.util.function.IntSupplier;

public class OwnClassLoaders {
    static final String PLUGIN = "LoadedPlugin";

    static class ChildFirst extends ClassLoader {
        private final String withheld;

        ChildFirst(String name, String withheld) {
            super(name, OwnClassLoaders.class.getClassLoader());
            this.withheld = withheld;
        }

        @Override
        protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            if (!name.startsWith(PLUGIN)) return super.loadClass(name, resolve);
            if (name.equals(withheld)) throw new ClassNotFoundException(name);
            Class<?> known = findLoadedClass(name);
            if (known != null) return known;
            System.out.println(getName() + " defines " + name);
            return define(name, bytesOf(name));
        }

        Class<?> define(String name, byte[] bytes) {
            return defineClass(name, bytes, 0, bytes.length);
        }

        Class<?> defineDirect(byte[] bytes) {
            return defineClass(null, ByteBuffer.allocateDirect(bytes.length).put(bytes).flip(), (java.security.ProtectionDomain) null);
        }
    }

    static byte[] bytesOf(String name) {
        try (InputStream in = OwnClassLoaders.class.getResourceAsStream(name + ".class")) {
            return in.readAllBytes();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static IntSupplier plugin(ClassLoader loader) throws Exception {
        var constructor = Class.forName(PLUGIN, true, loader).getDeclaredConstructor();
        constructor.setAccessible(true);
        return (IntSupplier) constructor.newInstance();
    }

    static void attempt(String what, Callable<?> action) {
        try {
            System.out.println(what + ": " + action.call());
        } catch (Exception | LinkageError e) {
            System.out.println(what + ": " + e.getClass().getName() + (e.getCause() == null ? "" : " from " + e.getCause()));
        }
    }

    public static void main(String[] args) throws Exception {
        ChildFirst left = new ChildFirst("left", null), right = new ChildFirst("right", null);
        IntSupplier a = plugin(left), b = plugin(right);
        System.out.println(a.getAsInt() + " " + a.getAsInt() + " " + b.getAsInt() + " " + plugin(left).getAsInt());
        System.out.println((a.getClass() == b.getClass()) + " " + (a instanceof LoadedPlugin) + " " + a);
        System.out.println(a.getClass().getModule() == left.getUnnamedModule());
        System.out.println(Class.forName("[[L" + PLUGIN + ";", false, right).getClassLoader().getName());
        System.out.println(a.getClass().getProtectionDomain().getClassLoader() == left);
        attempt("cast", () -> (LoadedPlugin) a);

        byte[] base = bytesOf(PLUGIN + "Base");
        attempt("twice", () -> left.define(PLUGIN + "Base", base));
        attempt("wrong name", () -> left.define("Other", base));
        attempt("cut short", () -> left.define(null, Arrays.copyOf(base, 40)));
        byte[] future = base.clone();
        future[7] = 120;
        attempt("too new", () -> new ChildFirst("future", null).define(null, future));
        attempt("reserved", () -> left.define("java.lang.Mine", base));
        attempt("direct buffer", () -> new ChildFirst("direct", null).defineDirect(base));
        attempt("no superclass", () -> plugin(new ChildFirst("orphan", PLUGIN + "Base")));
        attempt("no helper", () -> plugin(new ChildFirst("partial", PLUGIN + "Step")).getAsInt());
        attempt("absent", () -> Class.forName("no.Such", false, left));
        attempt("not in the boot loader", () -> Class.forName(PLUGIN, false, null));

        ChildFirst quiet = new ChildFirst("quiet", null);
        quiet.setDefaultAssertionStatus(false);
        System.out.println(quiet.loadClass(PLUGIN).desiredAssertionStatus() + " " + a.getClass().desiredAssertionStatus());

        URL home = OwnClassLoaders.class.getProtectionDomain().getCodeSource().getLocation();
        try (URLClassLoader isolated = new URLClassLoader(new URL[] {home}, ClassLoader.getPlatformClassLoader())) {
            IntSupplier c = plugin(isolated);
            System.out.println(c.getAsInt() + " " + (c.getClass().getClassLoader() == isolated));
        }
    }
}

class LoadedPluginBase {
    static int calls;
}

class LoadedPluginStep {
    static int size() {
        return 10;
    }
}

class LoadedPlugin extends LoadedPluginBase implements IntSupplier {
    @Override
    public int getAsInt() {
        IntSupplier step = LoadedPluginStep::size;
        return calls += step.getAsInt();
    }

    @Override
    public String toString() {
        return new Throwable().getStackTrace()[0].toString();
    }
}
