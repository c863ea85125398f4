// expect: verified
// release: 11
// races: none
// Plain fields are handed over by a connection, its end, a datagram and a pipe.
import java.net.*;
import java.nio.ByteBuffer;
import java.nio.channels.*;
import java.util.concurrent.FutureTask;

public class SendHappensBeforeReceive {
    static int overStream, overDatagram, overPipe, overClose;

    public static void main(String[] args) throws Exception {
        ServerSocketChannel listener =
                ServerSocketChannel.open().bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
        SocketChannel client = SocketChannel.open(listener.getLocalAddress()), server = listener.accept();
        DatagramChannel sender = DatagramChannel.open(), receiver = DatagramChannel.open().bind(listener.getLocalAddress());
        SocketAddress address = receiver.getLocalAddress();
        Pipe pipe = Pipe.open();
        FutureTask<Void> writer = new FutureTask<>(() -> {
            overStream = 1;
            client.write(ByteBuffer.allocate(1));
            overDatagram = 1;
            sender.send(ByteBuffer.allocate(1), address);
            overPipe = 1;
            pipe.sink().write(ByteBuffer.allocate(1));
            overClose = 1;
            client.close();
            return null;
        });
        new Thread(writer).start();
        server.read(ByteBuffer.allocate(1));
        assert overStream == 1;
        receiver.receive(ByteBuffer.allocate(1));
        assert overDatagram == 1;
        pipe.source().read(ByteBuffer.allocate(1));
        assert overPipe == 1;
        server.read(ByteBuffer.allocate(1));
        assert overClose == 1;
        writer.get();
    }
}
