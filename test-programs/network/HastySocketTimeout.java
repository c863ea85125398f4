// expect: exception
// release: 11
// message: Read timed out
// needs: stall
// The writer may stall for longer than the reader waits.
import java.net.*;
import java.util.concurrent.FutureTask;

public class HastySocketTimeout {
    public static void main(String[] args) throws Exception {
        ServerSocket listener = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
        Socket client = new Socket(listener.getInetAddress(), listener.getLocalPort()), server = listener.accept();
        new Thread(new FutureTask<>(() -> {
            client.getOutputStream().write(7);
            return null;
        })).start();
        server.setSoTimeout(10);
        assert server.getInputStream().read() == 7;
    }
}
