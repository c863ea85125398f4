// expect: verified
// release: 11
// The repair of HastySocketTimeout.
import java.net.*;
import java.util.concurrent.FutureTask;

public class PatientSocketTimeout {
    public static void main(String[] args) throws Exception {
        ServerSocket listener = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
        Socket client = new Socket(listener.getInetAddress(), listener.getLocalPort()), server = listener.accept();
        new Thread(new FutureTask<>(() -> {
            client.getOutputStream().write(7);
            return null;
        })).start();
        server.setSoTimeout(5000);
        assert server.getInputStream().read() == 7;
    }
}
