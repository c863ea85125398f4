// expect: verified
// Races on the virtual network, and the assumption about the ports of closed connections.

import java.io.IOException;
import java.net.*;
import java.nio.ByteBuffer;
import java.nio.channels.*;

class Sockets extends Scenarios {
    static final ByteBuffer sent = ByteBuffer.allocateDirect(2), received = ByteBuffer.allocateDirect(4);
    static SocketChannel near, far;

    static void connect() throws IOException {
        ServerSocketChannel listener =
                ServerSocketChannel.open().bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
        near = SocketChannel.open(listener.getLocalAddress());
        far = listener.accept();
    }

    // scenario: 400 states
    static Object readWithoutBlocking() throws Exception {
        connect();
        far.configureBlocking(false);
        Party writer = run(() -> {
            near.write(sent);
            near.write(sent.clear());
            near.shutdownOutput();
        });
        return all(far.read(received), far.read(received.clear()), writer.result());
    }

    // scenario: 450 states
    static Object interruptedRead() throws Exception {
        connect();
        Party reader = call(() -> far.read(received));
        near.write(sent);
        reader.interrupt();
        return all(reader.result(), far.isOpen());
    }

    // scenario: 250 states
    static Object closedOrReset() throws Exception {
        connect();
        Party closer = run(far::close);
        return all(attempt(() -> near.write(sent)), attempt(() -> near.read(received)), closer.result());
    }

    // scenario: 400 states
    static Object writtenAtTheDeadline() throws Exception {
        connect();
        far.socket().setSoTimeout(2000);
        Party writer = run(() -> {
            Thread.sleep(2000);
            near.write(sent);
        });
        return all(attempt(far.socket().getInputStream()::read), writer.result());
    }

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

    // scenario: 400 states
    static Object reused() throws Exception {
        return rebound(true);
    }

    // scenario: 400 states
    static Object notReused() throws Exception {
        return rebound(false);
    }
}
