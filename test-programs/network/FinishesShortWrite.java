// expect: verified
// release: 11
// The repair of IgnoresShortWrite. Nobody has to read meanwhile.
import java.net.*;
import java.nio.ByteBuffer;
import java.nio.channels.*;

public class FinishesShortWrite {
    public static void main(String[] args) throws Exception {
        ServerSocketChannel listener = ServerSocketChannel.open().setOption(StandardSocketOptions.SO_RCVBUF, 8192);
        listener.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
        SocketChannel client = SocketChannel.open().setOption(StandardSocketOptions.SO_SNDBUF, 8192);
        client.connect(listener.getLocalAddress());
        SocketChannel server = listener.accept();
        client.configureBlocking(false);
        ByteBuffer message = ByteBuffer.allocate(20_000);
        while (message.hasRemaining()) {
            client.write(message);
        }
        client.close();
        assert server.socket().getInputStream().readAllBytes().length == 20_000;
    }
}
