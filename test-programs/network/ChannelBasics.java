// expect: same-as-java
// release: 17
// Channels: selectors, interrupts, pipes, datagrams and asynchronous channels.
import java.net.*;
import java.nio.ByteBuffer;
import java.nio.channels.*;
import java.util.*;
import java.util.concurrent.*;

public class ChannelBasics {
    static final InetSocketAddress ANY_PORT = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);

    static void show(String what, Callable<?> call) {
        try {
            System.out.println(what + ": " + call.call());
        } catch (Exception e) {
            System.out.println(what + ": " + e);
        }
    }

    /** Acts once the caller waits. */
    static void later(Callable<?> action) {
        Thread caller = Thread.currentThread();
        new Thread(new FutureTask<>(() -> {
            do {
                Thread.sleep(20);
            } while (!caller.getStackTrace()[0].getClassName().matches("sun.nio.ch.(Net|EPoll|.*Dispatcher.*)"));
            return action.call();
        })).start();
    }

    static void closeLater(AutoCloseable closeable) {
        later(() -> {
            closeable.close();
            return null;
        });
    }

    static ByteBuffer bytes(String text) {
        return ByteBuffer.wrap(text.getBytes());
    }

    static String text(ByteBuffer buffer) {
        return new String(buffer.array(), 0, buffer.position());
    }

    static int readyOps(Selector selector, SelectionKey key) throws Exception {
        selector.selectedKeys().clear();
        selector.select(50);
        return selector.selectedKeys().contains(key) ? key.readyOps() : 0;
    }

    public static void main(String[] args) throws Exception {
        selectors();
        blocking();
        pipes();
        datagrams();
        asynchronous();
    }

    static void selectors() throws Exception {
        try (Selector selector = Selector.open(); SocketChannel client = SocketChannel.open()) {
            ServerSocketChannel listener = ServerSocketChannel.open().bind(ANY_PORT);
            SocketAddress address = listener.getLocalAddress();
            SelectionKey accepting = listener.configureBlocking(false).register(selector, SelectionKey.OP_ACCEPT);
            show("nobody calls", () -> readyOps(selector, accepting) + " " + listener.accept());
            SelectionKey key = client.configureBlocking(false).register(selector, SelectionKey.OP_CONNECT);
            show("connects at once", () -> client.connect(address));
            show("ready", () -> readyOps(selector, accepting) + " " + readyOps(selector, key));
            show("connected", client::finishConnect);
            SocketChannel server = listener.accept();
            key.interestOps(SelectionKey.OP_READ | SelectionKey.OP_WRITE);
            show("writable", () -> readyOps(selector, key) + " " + client.read(ByteBuffer.allocate(1)));
            show("gathered", () -> server.write(new ByteBuffer[] {bytes("ab"), bytes("cde")}));
            ByteBuffer[] parts = {ByteBuffer.allocate(3), ByteBuffer.allocate(9)};
            show("scattered", () -> readyOps(selector, key) + " " + client.read(parts) + text(parts[0]) + text(parts[1]));
            client.setOption(StandardSocketOptions.SO_SNDBUF, 4096);
            ByteBuffer filler = ByteBuffer.allocateDirect(8192);
            do {
                while (client.write(filler.clear()) > 0) {}
            } while (readyOps(selector, key) != 0);
            server.close();
            show("closed with data unread", () -> readyOps(selector, key));
            show("read", () -> client.read(ByteBuffer.allocate(1)));
            key.cancel();
            listener.close();
            later(selector::wakeup);
            show("woken", selector::select);

            SocketChannel refused = SocketChannel.open();
            SelectionKey failing = refused.configureBlocking(false).register(selector, SelectionKey.OP_CONNECT);
            show("refused", () -> refused.connect(address) + " " + readyOps(selector, failing));
            show("finishing", refused::finishConnect);
            Thread.currentThread().interrupt();
            show("interrupted", () -> selector.select() + " " + Thread.interrupted());
        }
    }

    static void blocking() throws Exception {
        try (ServerSocketChannel listener = ServerSocketChannel.open().bind(ANY_PORT)) {
            SocketChannel client = SocketChannel.open(listener.getLocalAddress()), server = listener.accept();
            client.setOption(StandardSocketOptions.SO_SNDBUF, 32_768);
            later(() -> server.socket().getInputStream().readNBytes(400_000));
            show("one write", () -> client.write(ByteBuffer.allocate(400_000)));
            Thread main = Thread.currentThread();
            later(() -> {
                System.out.println("a reader is " + main.getState());
                main.interrupt();
                return null;
            });
            show("interrupted", () -> client.read(ByteBuffer.allocate(1)));
            show("afterwards", () -> Thread.interrupted() + " " + client.isOpen() + " " + server.read(ByteBuffer.allocate(1)));
            closeLater(listener);
            show("closed meanwhile", listener::accept);
        }
    }

    static void pipes() throws Exception {
        Pipe pipe = Pipe.open();
        ByteBuffer buffer = ByteBuffer.allocate(8);
        later(() -> pipe.sink().write(bytes("piped")));
        show("pipe", () -> pipe.source().read(buffer) + text(buffer));
        pipe.sink().configureBlocking(false);
        show("capacity", () -> pipe.sink().write(ByteBuffer.allocate(100_000)) + " " + pipe.sink().write(bytes("x")));
        pipe.source().close();
        show("no reader", () -> pipe.sink().write(bytes("x")));
        Pipe other = Pipe.open();
        closeLater(other.sink());
        show("no writer", () -> other.source().read(buffer));
    }

    static void datagrams() throws Exception {
        try (DatagramChannel sender = DatagramChannel.open().bind(ANY_PORT)) {
            DatagramSocket receiver = new DatagramSocket(ANY_PORT);
            SocketAddress address = receiver.getLocalSocketAddress();
            DatagramPacket packet = new DatagramPacket(new byte[4], 4);
            for (String message : List.of("one", "", "too long")) {
                sender.send(bytes(message), address);
            }
            Callable<String> next = () -> {
                packet.setLength(4);
                receiver.receive(packet);
                return new String(packet.getData(), 0, packet.getLength()) + " "
                        + packet.getSocketAddress().equals(sender.getLocalAddress());
            };
            receiver.setSoTimeout(50);
            for (int i = 0; i < 4; i++) {
                show("datagram", next);
            }
            show("too large", () -> sender.send(ByteBuffer.allocate(65_508), address));
            show("same port", () -> new DatagramSocket(address));
            receiver.close();
            show("to nobody", () -> sender.send(bytes("lost"), address));
            show("connected", () -> sender.connect(address).write(bytes("lost")));
            show("unreachable", () -> sender.read(ByteBuffer.allocate(1)));
            sender.disconnect().configureBlocking(false);
            show("nothing there", () -> sender.receive(ByteBuffer.allocate(1)));
        }
    }

    static void asynchronous() throws Exception {
        AsynchronousChannelGroup group = AsynchronousChannelGroup.withFixedThreadPool(2, Thread::new);
        AsynchronousServerSocketChannel listener = AsynchronousServerSocketChannel.open(group).bind(ANY_PORT);
        SocketAddress address = listener.getLocalAddress();
        Future<AsynchronousSocketChannel> accepted = listener.accept();
        AsynchronousSocketChannel client = AsynchronousSocketChannel.open(group);
        client.connect(address).get();
        ByteBuffer buffer = ByteBuffer.allocate(8);
        Future<Integer> read = accepted.get().read(buffer);
        show("asynchronous", () -> read.isDone() + " " + client.write(bytes("later")).get() + read.get() + text(buffer));
        CompletableFuture<Object> result = new CompletableFuture<>();
        client.read(buffer, 50, TimeUnit.MILLISECONDS, result, new CompletionHandler<>() {
            public void completed(Integer count, CompletableFuture<Object> into) {
                into.complete(count);
            }

            public void failed(Throwable failure, CompletableFuture<Object> into) {
                into.complete(failure);
            }
        });
        show("timeout", result::get);
        listener.close();
        show("refused", () -> AsynchronousSocketChannel.open(group).connect(address).get());
        group.shutdownNow();
        show("ended", () -> group.awaitTermination(5, TimeUnit.SECONDS));
    }
}
