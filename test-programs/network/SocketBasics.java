// expect: same-as-java
// release: 17
// Blocking sockets: data, half-closes, resets, timeouts, conflicts and options.
import java.io.*;
import java.net.*;
import java.util.*;
import java.util.concurrent.Callable;

public class SocketBasics {
    static final InetAddress HOST = InetAddress.getLoopbackAddress();

    interface Action {
        void run() throws Exception;
    }

    interface OnPair {
        void run(Socket client, Socket server) throws Exception;
    }

    static void show(String what, Callable<?> call) {
        try {
            System.out.println(what + ": " + call.call());
        } catch (Exception e) {
            System.out.println(what + ": " + e);
        }
    }

    static void attempt(String what, Action action) {
        show(what, () -> {
            action.run();
            return "done";
        });
    }

    static void withPair(OnPair use) throws Exception {
        try (ServerSocket listener = new ServerSocket(0, 1, HOST);
                Socket client = new Socket(HOST, listener.getLocalPort());
                Socket server = listener.accept()) {
            use.run(client, server);
        }
    }

    static void awaitSystemCall(Thread thread) throws InterruptedException {
        do {
            Thread.sleep(20);
        } while (!thread.getStackTrace()[0].getClassName().matches("sun.nio.ch.(Net|EPoll|.*Dispatcher.*)"));
    }

    /** Acts once the caller waits. */
    static Thread later(Action action) {
        Thread caller = Thread.currentThread();
        Thread thread = new Thread(() -> {
            try {
                awaitSystemCall(caller);
                action.run();
            } catch (Exception e) {
                throw new AssertionError(e);
            }
        });
        thread.start();
        return thread;
    }

    public static void main(String[] args) throws Exception {
        connections();
        endings();
        waits();
        ports();
        options();
    }

    static void connections() throws Exception {
        withPair((client, server) -> {
            show("ends match", () -> client.getLocalSocketAddress().equals(server.getRemoteSocketAddress())
                    && server.getLocalSocketAddress().equals(client.getRemoteSocketAddress()));
            show("peer", server::getInetAddress);
            client.getOutputStream().write("hello".getBytes());
            show("first", () -> server.getInputStream().read());
            show("available", () -> server.getInputStream().available());
            client.shutdownOutput();
            show("rest", () -> new String(server.getInputStream().readAllBytes()));
            server.getOutputStream().write(7);
            show("after a half-close", () -> client.getInputStream().read());
        });
        withPair((client, server) -> {
            byte[] sent = new byte[300_000];
            Arrays.fill(sent, 100_000, 200_001, (byte) 3);
            client.setSendBufferSize(32_768);
            Thread writer = later(() -> client.getOutputStream().write(sent));
            show("more than the buffers", () -> Arrays.equals(sent, server.getInputStream().readNBytes(sent.length)));
            writer.join();
        });
    }

    static void endings() throws Exception {
        withPair((client, server) -> {
            server.close();
            show("closed by the peer", () -> client.getInputStream().read());
            attempt("first write", () -> client.getOutputStream().write(1));
            Thread.sleep(50);
            attempt("second write", () -> client.getOutputStream().write(1));
        });
        withPair((client, server) -> {
            server.getOutputStream().write(5);
            server.setSoLinger(true, 0);
            server.close();
            Thread.sleep(50);
            show("before the reset", () -> client.getInputStream().read());
            show("reset", () -> client.getInputStream().read());
            attempt("write after it", () -> client.getOutputStream().write(1));
        });
        withPair((client, server) -> {
            server.setSoLinger(true, 0);
            server.close();
            Thread.sleep(50);
            attempt("write into a reset", () -> client.getOutputStream().write(1));
        });
        ServerSocket listener = new ServerSocket(0, 1, HOST);
        try (Socket unaccepted = new Socket(HOST, listener.getLocalPort())) {
            listener.close();
            show("never accepted", () -> unaccepted.getInputStream().read());
        }
        attempt("no listener", () -> new Socket(HOST, listener.getLocalPort()));
    }

    static void waits() throws Exception {
        withPair((client, server) -> {
            client.setSoTimeout(50);
            long start = System.nanoTime();
            show("timeout", () -> client.getInputStream().read());
            show("waited", () -> System.nanoTime() - start >= 50_000_000);
            client.setSoTimeout(0);
            Thread.currentThread().interrupt();
            later(() -> server.getOutputStream().write(9));
            show("an interrupt ends no read", () -> client.getInputStream().read() + " " + Thread.interrupted());
            later(client::close);
            show("closed meanwhile", () -> client.getInputStream().read());
        });
        withPair((client, server) -> {
            InputStream in = client.getInputStream();
            later(client::shutdownInput);
            show("shut meanwhile", in::read);
        });
        try (ServerSocket listener = new ServerSocket(0, 1, HOST)) {
            listener.setSoTimeout(20);
            show("nobody calls", listener::accept);
            try (Socket first = new Socket(HOST, listener.getLocalPort());
                    Socket second = new Socket(HOST, listener.getLocalPort());
                    Socket third = new Socket()) {
                attempt("full backlog", () -> third.connect(listener.getLocalSocketAddress(), 50));
                show("in order", () -> listener.accept().getPort() == first.getLocalPort()
                        && listener.accept().getPort() == second.getLocalPort());
            }
            listener.setSoTimeout(0);
            later(listener::close);
            show("listener closed meanwhile", listener::accept);
        }
    }

    static void ports() throws Exception {
        ServerSocket first = new ServerSocket(0, 1, HOST);
        int port = first.getLocalPort();
        attempt("same port", () -> new ServerSocket(port, 1, HOST));
        attempt("wildcard", () -> new ServerSocket(port));
        attempt("other address", () -> new ServerSocket(port, 1, InetAddress.getByName("127.0.0.2")).close());
        try (Socket client = new Socket("localhost", port); Socket server = first.accept()) {
            first.close();
            attempt("again, beside a connection", () -> new ServerSocket(port, 1, HOST).close());
        }
        show("closed first by the server", () -> rebindWithoutReuse(true));
        show("closed first by the client", () -> rebindWithoutReuse(false));
        NetworkInterface loopback = NetworkInterface.getByInetAddress(HOST);
        show("interface", () -> List.of(loopback.getName(), loopback.isLoopback(), loopback.isUp(), loopback.getMTU()));
        show("listed", () -> NetworkInterface.networkInterfaces().anyMatch(it -> it.getName().equals("lo")));
        show("hardware", loopback::getHardwareAddress);
        show("unknown", () -> NetworkInterface.getByName("none0"));
    }

    static boolean rebindWithoutReuse(boolean isServerFirst) throws Exception {
        SocketAddress[] address = {null};
        withPair((client, server) -> {
            address[0] = server.getLocalSocketAddress();
            (isServerFirst ? server : client).close();
            (isServerFirst ? client : server).getInputStream().read();
        });
        Thread.sleep(50);
        try (ServerSocket again = new ServerSocket()) {
            again.setReuseAddress(false);
            again.bind(address[0]);
            return again.isBound();
        }
    }

    static void options() throws Exception {
        try (ServerSocket listener = new ServerSocket(); Socket socket = new Socket()) {
            show("defaults", () -> List.of(listener.getReuseAddress(), socket.getReuseAddress(),
                    socket.getTcpNoDelay(), socket.getKeepAlive(), socket.getSoLinger()));
            socket.setTcpNoDelay(true);
            socket.setSoLinger(true, 3);
            socket.setReceiveBufferSize(4096);
            socket.setSendBufferSize(1);
            socket.setOption(jdk.net.ExtendedSocketOptions.TCP_KEEPIDLE, 30);
            show("changed", () -> List.of(socket.getTcpNoDelay(), socket.getSoLinger(), socket.getReceiveBufferSize(),
                    socket.getSendBufferSize(), socket.getOption(jdk.net.ExtendedSocketOptions.TCP_KEEPIDLE)));
        }
    }
}
