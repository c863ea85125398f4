// expect: assertion
// release: 11
// message: refused
// Each write costs the buffer far more than its bytes, until it has been acknowledged.
import java.net.*;
import java.nio.ByteBuffer;
import java.nio.channels.*;

public class SmallWritesFillABuffer {
    public static void main(String[] args) throws Exception {
        ServerSocketChannel listener = ServerSocketChannel.open().setOption(StandardSocketOptions.SO_RCVBUF, 4096);
        listener.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
        SocketChannel client = SocketChannel.open().setOption(StandardSocketOptions.SO_SNDBUF, 4096);
        client.connect(listener.getLocalAddress());
        SocketChannel server = listener.accept();
        client.setOption(StandardSocketOptions.TCP_NODELAY, true).configureBlocking(false);
        for (int i = 0; i < 20; i++) {
            assert client.write(ByteBuffer.allocate(100)) == 100 : "refused";
        }
    }
}
