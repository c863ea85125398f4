// expect: verified
// release: 11
// Under the loader's lock, only one of two threads defines a class.
import java.io.InputStream;

public class LockedLoader extends ClassLoader {
    public static class Plugin {}

    private final byte[] bytes;

    LockedLoader(byte[] bytes) {
        this.bytes = bytes;
    }

    synchronized Class<?> plugin() {
        Class<?> known = findLoadedClass("LockedLoader$Plugin");
        return known != null ? known : defineClass(null, bytes, 0, bytes.length);
    }

    public static void main(String[] args) throws Exception {
        LockedLoader loader;
        try (InputStream in = LockedLoader.class.getResourceAsStream("LockedLoader$Plugin.class")) {
            loader = new LockedLoader(in.readAllBytes());
        }
        Thread other = new Thread(loader::plugin);
        other.start();
        Class<?> plugin = loader.plugin();
        other.join();
        assert plugin == loader.plugin() && plugin.getClassLoader() == loader;
    }
}
