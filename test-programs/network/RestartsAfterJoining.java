// expect: verified
// release: 8
// The repair of RestartsTooEarly.
import java.net.*;
import java.util.concurrent.FutureTask;

public class RestartsAfterJoining {
    public static void main(String[] args) throws Exception {
        ServerSocket listener = new ServerSocket(7070, 1, InetAddress.getLoopbackAddress());
        Thread acceptor = new Thread(new FutureTask<>(listener::accept));
        acceptor.start();
        listener.close();
        acceptor.join();
        new ServerSocket(7070, 1, InetAddress.getLoopbackAddress()).close();
    }
}
