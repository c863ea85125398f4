// expect: exception
// release: 8
// message: Address already in use
// A listener keeps its port until the thread that waits in it has woken.
import java.net.*;
import java.util.concurrent.FutureTask;

public class RestartsTooEarly {
    public static void main(String[] args) throws Exception {
        ServerSocket listener = new ServerSocket(7070, 1, InetAddress.getLoopbackAddress());
        Thread acceptor = new Thread(new FutureTask<>(listener::accept));
        acceptor.start();
        listener.close();
        new ServerSocket(7070, 1, InetAddress.getLoopbackAddress()).close();
    }
}
