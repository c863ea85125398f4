// expect: same-as-java
// release: 8
// A channel scatters what it reads over several buffers, and gathers what it writes.
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;

public class VectoredChannels {
    public static void main(String[] args) throws IOException {
        Path release = Paths.get(System.getProperty("java.home"), "release");
        ByteBuffer[] parts = {ByteBuffer.allocate(3), ByteBuffer.allocateDirect(1 << 16), ByteBuffer.allocate(4)};
        try (FileChannel in = FileChannel.open(release)) {
            System.out.println(in.read(parts) + " " + in.read(parts) + " " + parts[2].position());
            System.out.println(in.map(FileChannel.MapMode.READ_ONLY, 0, 4).load().get(3));
        }
        System.out.println(Files.getOwner(release));
        for (ByteBuffer part : parts) {
            part.flip();
        }
        new FileOutputStream(FileDescriptor.out).getChannel().write(parts);
    }
}
