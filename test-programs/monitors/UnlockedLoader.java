// expect: exception
// release: 11
// message: duplicate class definition
// Two threads both find that a class is not loaded yet, and both define it.
import java.io.InputStream;

public class UnlockedLoader extends ClassLoader {
    public static class Plugin {}

    private final byte[] bytes;

    UnlockedLoader(byte[] bytes) {
        this.bytes = bytes;
    }

    Class<?> plugin() {
        Class<?> known = findLoadedClass("UnlockedLoader$Plugin");
        return known != null ? known : defineClass(null, bytes, 0, bytes.length);
    }

    public static void main(String[] args) throws Exception {
        UnlockedLoader loader;
        try (InputStream in = UnlockedLoader.class.getResourceAsStream("UnlockedLoader$Plugin.class")) {
            loader = new UnlockedLoader(in.readAllBytes());
        }
        Thread other = new Thread(loader::plugin);
        other.start();
        Class<?> plugin = loader.plugin();
        other.join();
        assert plugin == loader.plugin() && plugin.getClassLoader() == loader;
    }
}
