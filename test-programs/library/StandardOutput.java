// expect: same-as-java
// release: 8
// The corners of printing: halves of a character, buffered bytes, formats that fail or print.
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.util.IllegalFormatException;
import java.util.Locale;

public class StandardOutput {
    public static void main(String[] args) {
        PrintStream out = System.out;
        for (char half : "\ud83e\uddf5".toCharArray()) {
            out.print(half);
        }
        out.println("\udc00 alone");
        out.write('a');
        out.print(new char[] {'b', 'c'});
        out.write(new byte[] {'d', 'e', 'f'}, 1, 2);
        out.println();

        out.printf(Locale.GERMANY, "%,.2f %s %c%n", 1234.5, null, 'x');
        out.printf("before %s after%n", new Object() {
            @Override
            public String toString() {
                out.print("[inside]");
                return "value";
            }
        });
        try {
            out.printf("kept %d", "not a number");
        } catch (IllegalFormatException failure) {
            out.println(" " + failure);
        }

        ByteArrayOutputStream captured = new ByteArrayOutputStream();
        System.setOut(new PrintStream(captured));
        System.out.printf("%d", 42);
        System.setOut(out);
        out.println("captured " + captured);

        System.err.close();
        System.err.println("lost");
        out.println(System.err.checkError() + " " + out.checkError());
    }
}
