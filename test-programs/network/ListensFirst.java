// expect: verified
// release: 11
// The repair of ConnectsTooEarly.
import java.net.*;
import java.util.concurrent.FutureTask;

public class ListensFirst {
    public static void main(String[] args) throws Exception {
        ServerSocket listener = new ServerSocket(7070, 1, InetAddress.getLoopbackAddress());
        FutureTask<Socket> server = new FutureTask<>(() -> {
            return listener.accept();
        });
        new Thread(server).start();
        new Socket(InetAddress.getLoopbackAddress(), 7070).close();
        server.get().close();
    }
}
