// expect: deadlock
// release: 11
// Each side writes more than the buffers hold before it reads.
import java.io.*;
import java.net.*;
import java.util.concurrent.FutureTask;

public class BothWriteFirst {
    static final int SIZE = 20_000;

    public static void main(String[] args) throws Exception {
        ServerSocket listener = new ServerSocket();
        listener.setReceiveBufferSize(4096);
        listener.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
        Socket client = new Socket();
        client.setReceiveBufferSize(4096);
        client.connect(listener.getLocalSocketAddress());
        Socket server = listener.accept();
        client.setSendBufferSize(4096);
        server.setSendBufferSize(4096);
        FutureTask<Void> other = new FutureTask<>(() -> {
            server.getOutputStream().write(new byte[SIZE]);
            server.getInputStream().readNBytes(new byte[SIZE], 0, SIZE);
            return null;
        });
        new Thread(other, "server").start();
        client.getOutputStream().write(new byte[SIZE]);
        client.getInputStream().readNBytes(new byte[SIZE], 0, SIZE);
        other.get();
    }
}
