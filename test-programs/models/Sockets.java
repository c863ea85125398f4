// expect: verified
// The assumption about the ports of connections that have been closed.

import java.io.IOException;
import java.net.*;

class Sockets extends Scenarios {
    /** Either end may be the first to close. */
    static Object rebound(boolean reuses) throws Exception {
        ServerSocket listener = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
        SocketAddress address = listener.getLocalSocketAddress();
        Socket client = new Socket(listener.getInetAddress(), listener.getLocalPort()), server = listener.accept();
        listener.close();
        ServerSocket again = new ServerSocket();
        again.setReuseAddress(reuses);
        Party other = call(() -> {
            client.shutdownOutput();
            return null;
        });
        server.close();
        other.result();
        try {
            again.bind(address);
            return "bound";
        } catch (IOException e) {
            return e.getMessage();
        }
    }

    // scenario: 200 states
    static Object reused() throws Exception {
        return rebound(true);
    }

    // scenario: 200 states
    static Object notReused() throws Exception {
        return rebound(false);
    }
}
