// expect: same-as-java
// release: 11

import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.zip.Deflater;
import java.util.zip.Inflater;

// The mapping of an empty file has the address zero, which natives are given with a length of zero.
public class EmptyMapping {
    public static void main(String[] args) throws Exception {
        Path file = Files.createTempFile("empty", null);
        try (FileChannel channel = FileChannel.open(file)) {
            ByteBuffer nothing = channel.map(FileChannel.MapMode.READ_ONLY, 0, 0);
            Deflater deflater = new Deflater();
            deflater.setInput(nothing);
            deflater.finish();
            System.out.println(deflater.deflate(new byte[64]));
            Inflater inflater = new Inflater();
            inflater.setInput(nothing);
            System.out.println(inflater.inflate(new byte[1]));
        } finally {
            Files.delete(file);
        }
    }
}
