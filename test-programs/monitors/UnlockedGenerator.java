// expect: exception
// release: 11
// message: duplicate class definition
// Two threads both find that the application class loader lacks a class, and both define it.
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.InputStream;
import java.lang.invoke.MethodHandles;

public class UnlockedGenerator {
    static class Template {}

    /** The class file of {@code Template}, under a name that the class path does not have. */
    static byte[] generate() throws IOException {
        try (InputStream in = UnlockedGenerator.class.getResourceAsStream("UnlockedGenerator$Template.class")) {
            String file = new String(in.readAllBytes(), ISO_8859_1);
            return file.replace("$Template", "$Instance").getBytes(ISO_8859_1);
        }
    }

    static void defineIfMissing(MethodHandles.Lookup lookup, byte[] bytes) {
        try {
            Class.forName("UnlockedGenerator$Instance");
        } catch (ClassNotFoundException missing) {
            try {
                lookup.defineClass(bytes);
            } catch (IllegalAccessException never) {
                throw new AssertionError(never);
            }
        }
    }

    public static void main(String[] args) throws Exception {
        byte[] bytes = generate();
        MethodHandles.Lookup lookup = MethodHandles.lookup();
        Thread other = new Thread(() -> defineIfMissing(lookup, bytes));
        other.start();
        defineIfMissing(lookup, bytes);
        other.join();
    }
}
