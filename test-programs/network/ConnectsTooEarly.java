// expect: exception
// release: 11
// message: Connection refused
// The client may call before the server listens.
import java.net.*;
import java.util.concurrent.FutureTask;

public class ConnectsTooEarly {
    public static void main(String[] args) throws Exception {
        FutureTask<Socket> server = new FutureTask<>(() -> {
            ServerSocket listener = new ServerSocket(7070, 1, InetAddress.getLoopbackAddress());
            return listener.accept();
        });
        new Thread(server).start();
        new Socket(InetAddress.getLoopbackAddress(), 7070).close();
        server.get().close();
    }
}
