// expect: verified
// release: 11
// options: --outcomes
// outcome: false false
// outcome: false true
// outcome: true true
// A thread asks twice for a class that main is defining in the application class loader.
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.InputStream;
import java.lang.invoke.MethodHandles;

public class LateDefinition {
    static class Template {}

    static String answers;

    /** The class file of {@code Template}, under a name that the class path does not have. */
    static byte[] generate() throws IOException {
        try (InputStream in = LateDefinition.class.getResourceAsStream("LateDefinition$Template.class")) {
            String file = new String(in.readAllBytes(), ISO_8859_1);
            return file.replace("$Template", "$Instance").getBytes(ISO_8859_1);
        }
    }

    static boolean isDefined() {
        try {
            Class.forName("LateDefinition$Instance");
            return true;
        } catch (ClassNotFoundException missing) {
            return false;
        }
    }

    public static void main(String[] args) throws Exception {
        byte[] bytes = generate();
        MethodHandles.Lookup lookup = MethodHandles.lookup();
        Thread asker = new Thread(() -> answers = isDefined() + " " + isDefined());
        asker.start();
        lookup.defineClass(bytes);
        asker.join();
        System.out.println(answers);
    }
}
