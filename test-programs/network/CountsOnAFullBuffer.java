// expect: assertion
// release: 11
// message: all of it
// Linux may let a send buffer grow, unless its size has been set.
import java.net.*;
import java.nio.ByteBuffer;
import java.nio.channels.*;

public class CountsOnAFullBuffer {
    public static void main(String[] args) throws Exception {
        ServerSocketChannel listener = ServerSocketChannel.open();
        listener.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
        SocketChannel client = SocketChannel.open(listener.getLocalAddress());
        client.configureBlocking(false);
        assert client.write(ByteBuffer.allocate(3_000_000)) < 3_000_000 : "all of it fits";
    }
}
