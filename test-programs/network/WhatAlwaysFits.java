// expect: verified
// release: 11
// One call fills the sender's buffer, and a blocking one also the window of the receiver.
import java.net.*;
import java.nio.ByteBuffer;
import java.nio.channels.*;

public class WhatAlwaysFits {
    public static void main(String[] args) throws Exception {
        ServerSocketChannel listener = ServerSocketChannel.open().setOption(StandardSocketOptions.SO_RCVBUF, 8192);
        listener.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
        SocketChannel client = SocketChannel.open().setOption(StandardSocketOptions.SO_SNDBUF, 8192);
        client.connect(listener.getLocalAddress());
        SocketChannel server = listener.accept();
        client.configureBlocking(false);
        assert client.write(ByteBuffer.allocate(16_384)) == 16_384;
        client.configureBlocking(true);
        client.write(ByteBuffer.allocate(12_000));

        server.configureBlocking(false);
        assert server.write(ByteBuffer.allocate(1_000_000)) == 1_000_000;
    }
}
