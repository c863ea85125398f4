// expect: same-as-java
// release: 11
// How much a pipe holds depends on how the writes fit into its pages.
import java.nio.ByteBuffer;
import java.nio.channels.Pipe;

public class PagesOfAPipe {
    public static void main(String[] args) throws Exception {
        for (int size : new int[] {100, 2049, 3000, 4096, 4097, 5000, 6145, 9000, 70_000}) {
            Pipe pipe = Pipe.open();
            pipe.sink().configureBlocking(false);
            System.out.print(size + ":");
            for (int read : new int[] {100, 5000, 20_000}) {
                int total = 0;
                for (int written; (written = pipe.sink().write(ByteBuffer.allocate(size))) > 0; ) {
                    total += written;
                }
                System.out.print(" " + total + " " + pipe.source().read(ByteBuffer.allocate(read)));
            }
            System.out.println();
        }
    }
}
