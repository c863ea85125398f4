// expect: verified
// release: 9
// args: nothing
// Touches what its argument names, of all that Heddle fixes and a JVM does not.
import java.lang.ref.SoftReference;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.Collectors;

public class Touches {
    static class Finalized {
        @Override
        @SuppressWarnings({"deprecation", "removal"})
        protected void finalize() {
            throw new AssertionError();
        }
    }

    static class Plain {}

    static class Loader extends ClassLoader {
        Class<?> define(byte[] file) {
            return defineClass(null, file, 0, file.length);
        }
    }

    static int depth(int frames) {
        return frames == 0 ? 0 : 1 + depth(frames - 1);
    }

    static Object touch(String what) throws Exception {
        switch (what) {
            case "hash":
                return List.of(new Object()).stream().collect(Collectors.toSet());
            case "uuid":
                return UUID.randomUUID();
            case "order":
                return new ArrayList<>(Set.of(1, 2));
            case "processors":
                return Runtime.getRuntime().availableProcessors();
            case "soft":
                return new SoftReference<>(what).get();
            case "finalizer":
                return new Finalized();
            case "memory":
                return Runtime.getRuntime().freeMemory();
            case "stack":
                return depth(12_000);
            case "allocation":
                Field field = sun.misc.Unsafe.class.getDeclaredField("theUnsafe");
                field.setAccessible(true);
                return ((sun.misc.Unsafe) field.get(null)).allocateMemory(8);
            case "definition":
                byte[] file = Touches.class.getResourceAsStream("Touches$Plain.class").readAllBytes();
                return new Loader().define(file);
            case "sine":
                return Math.sin(1);
            case "cycle":
                // The initialiser of this class needs its subclasses.
                Runnable use = () -> javax.swing.text.StyleConstants.Bold.toString();
                new Thread(use).start();
                use.run();
                return use;
            default:
                ExecutorService pool = Executors.newSingleThreadExecutor();
                Object result = pool.submit(() -> what).get();
                pool.shutdown();
                return result;
        }
    }

    public static void main(String[] args) throws Exception {
        touch(args[0]);
    }
}
