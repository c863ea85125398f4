// expect: deadlock
// release: 11
// Each side writes more than the buffers hold before it reads.
import java.io.*;
import java.net.*;
import java.util.concurrent.FutureTask;

public class BothWriteFirst {
    static final int SIZE = 20_000;

    public static void main(String[] args) throws Exception {
        ServerSocket listener = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
        Socket client = new Socket(listener.getInetAddress(), listener.getLocalPort()), server = listener.accept();
        for (Socket socket : new Socket[] {client, server}) {
            socket.setSendBufferSize(4096);
            socket.setReceiveBufferSize(4096);
        }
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
