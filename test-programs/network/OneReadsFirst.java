// expect: verified
// release: 11
// The repair of BothWriteFirst.
import java.io.*;
import java.net.*;
import java.util.concurrent.FutureTask;

public class OneReadsFirst {
    static final int SIZE = 20_000;

    public static void main(String[] args) throws Exception {
        ServerSocket listener = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
        Socket client = new Socket(listener.getInetAddress(), listener.getLocalPort()), server = listener.accept();
        for (Socket socket : new Socket[] {client, server}) {
            socket.setSendBufferSize(4096);
            socket.setReceiveBufferSize(4096);
        }
        FutureTask<Void> other = new FutureTask<>(() -> {
            server.getInputStream().readNBytes(new byte[SIZE], 0, SIZE);
            server.getOutputStream().write(new byte[SIZE]);
            return null;
        });
        new Thread(other, "server").start();
        client.getOutputStream().write(new byte[SIZE]);
        client.getInputStream().readNBytes(new byte[SIZE], 0, SIZE);
        other.get();
    }
}
