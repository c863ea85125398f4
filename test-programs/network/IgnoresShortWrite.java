// expect: assertion
// release: 11
// message: 16384
// The two buffers hold the message together, but one call fills only the sender's.
import java.net.*;
import java.nio.ByteBuffer;
import java.nio.channels.*;

public class IgnoresShortWrite {
    public static void main(String[] args) throws Exception {
        ServerSocketChannel listener = ServerSocketChannel.open().setOption(StandardSocketOptions.SO_RCVBUF, 8192);
        listener.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
        SocketChannel client = SocketChannel.open().setOption(StandardSocketOptions.SO_SNDBUF, 8192);
        client.connect(listener.getLocalAddress());
        SocketChannel server = listener.accept();
        client.configureBlocking(false);
        int written = client.write(ByteBuffer.allocate(20_000));
        assert written == 20_000 : written;
    }
}
