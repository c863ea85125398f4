// expect: verified
// release: 11
// options: --outcomes
// outcome: written
// outcome: ClosedChannelException
// outcome: AsynchronousCloseException
// A close can come before, during or after a write.
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.concurrent.FutureTask;

public class ClosedWhileWriting {
    public static void main(String[] args) throws Exception {
        FileChannel channel = FileChannel.open(Path.of("data"), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
        new Thread(new FutureTask<>(() -> {
            channel.close();
            return null;
        })).start();
        try {
            channel.write(ByteBuffer.allocate(1));
            System.out.println("written");
        } catch (IOException e) {
            System.out.println(e.getClass().getSimpleName());
        }
    }
}
