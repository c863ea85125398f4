// expect: assertion
// release: 11
// needs: reordering
// What a thread does after a send is not ordered before the receive, however long the receiver sleeps.
import java.net.*;
import java.nio.ByteBuffer;
import java.nio.channels.*;
import java.util.concurrent.FutureTask;

public class WritesAfterSending {
    static int answer;

    public static void main(String[] args) throws Exception {
        ServerSocketChannel listener =
                ServerSocketChannel.open().bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
        SocketChannel client = SocketChannel.open(listener.getLocalAddress()), server = listener.accept();
        // Other buffers are copied through ones that the JDK makes and frees under a common lock.
        ByteBuffer sent = ByteBuffer.allocateDirect(1), received = ByteBuffer.allocateDirect(1);
        new Thread(new FutureTask<>(() -> {
            client.write(sent);
            return answer = 42;
        })).start();
        Thread.sleep(5000);
        server.read(received);
        assert answer == 42;
    }
}
