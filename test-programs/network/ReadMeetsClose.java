// expect: verified
// release: 11
// options: --outcomes
// outcome: 7
// outcome: Socket closed
// A read races with a write, and with the closing of its own socket.
import java.io.*;
import java.net.*;
import java.util.concurrent.FutureTask;

public class ReadMeetsClose {
    public static void main(String[] args) throws Exception {
        ServerSocket listener = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
        Socket client = new Socket(listener.getInetAddress(), listener.getLocalPort()), server = listener.accept();
        FutureTask<Void> other = new FutureTask<>(() -> {
            client.getOutputStream().write(7);
            server.close();
            return null;
        });
        InputStream in = server.getInputStream();
        new Thread(other).start();
        try {
            System.out.println(in.read());
        } catch (SocketException e) {
            System.out.println(e.getMessage());
        }
        other.get();
    }
}
