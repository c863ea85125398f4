// expect: same-as-java
// release: 8
// A class that lacks what its callers were compiled against gives HotSpot's errors and messages.
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;

public class LinkageErrors {
    public interface Shape {
        long area(int scale);
    }

    public static class Library {
        public static String[] names;

        public static void start(int delay, String[] words) {}
    }

    public static class Client implements Runnable, Shape {
        @Override
        public long area(int scale) {
            return scale;
        }

        @Override
        public void run() {
            for (int step = 0; step < 3; step++) {
                try {
                    attempt(step);
                } catch (LinkageError e) {
                    System.out.println(e + " " + e.getCause());
                }
            }
        }

        private static void attempt(int step) {
            if (step == 0) {
                Library.start(1, null);
            } else if (step == 1) {
                Library.names = null;
            } else {
                new Absent();
            }
        }
    }

    public static class Absent {}

    /** Defines the client anew, with some names in it changed. */
    static class Renamer extends ClassLoader {
        Class<?> client() throws IOException {
            ByteArrayOutputStream file = new ByteArrayOutputStream();
            try (InputStream in = getResourceAsStream("LinkageErrors$Client.class")) {
                for (int next = in.read(); next >= 0; next = in.read()) {
                    file.write(next);
                }
            }
            String text = file.toString("ISO-8859-1").replace("start", "begin").replace("names", "words");
            byte[] bytes = text.replace("Absent", "Absurd").replace("area", "size").getBytes(StandardCharsets.ISO_8859_1);
            return defineClass(null, bytes, 0, bytes.length);
        }
    }

    public static void main(String[] args) throws Exception {
        Object client = new Renamer().client().getConstructor().newInstance();
        ((Runnable) client).run();
        try {
            ((Shape) client).area(1);
        } catch (AbstractMethodError e) {
            System.out.println(e);
        }
    }
}
