// expect: deadlock
// release: 11
// The sizes of the buffers add up to 32,768 bytes, but Linux keeps a part of them for itself.
import java.net.*;
import java.nio.ByteBuffer;
import java.nio.channels.*;

public class WritesMoreThanMayFit {
    public static void main(String[] args) throws Exception {
        ServerSocketChannel listener = ServerSocketChannel.open().setOption(StandardSocketOptions.SO_RCVBUF, 8192);
        listener.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
        SocketChannel client = SocketChannel.open().setOption(StandardSocketOptions.SO_SNDBUF, 8192);
        client.connect(listener.getLocalAddress());
        SocketChannel server = listener.accept();
        client.write(ByteBuffer.allocate(32_000));
        server.read(ByteBuffer.allocate(32_000));
    }
}
