// expect: same-as-java
// release: 21
// A virtual thread parks while it waits for a socket, and an interrupt closes that.
import java.net.*;
import java.nio.channels.Selector;
import java.util.concurrent.*;

public class VirtualThreadSockets {
    interface Action {
        void run(Thread waiter) throws Exception;
    }

    static void await(Callable<?> wait, Action ending) throws Exception {
        FutureTask<?> task = new FutureTask<>(wait);
        Thread waiter = Thread.startVirtualThread(task);
        // On JDK 21 a selection keeps its carrier, and so never parks.
        for (int i = 0; i < 50 && waiter.getState() == Thread.State.RUNNABLE; i++) {
            Thread.sleep(20);
        }
        ending.run(waiter);
        try {
            System.out.println(task.get());
        } catch (ExecutionException e) {
            System.out.println(e.getCause());
        }
    }

    public static void main(String[] args) throws Exception {
        try (ServerSocket listener = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
                Socket client = new Socket(listener.getInetAddress(), listener.getLocalPort());
                Socket server = listener.accept();
                Selector selector = Selector.open()) {
            await(server.getInputStream()::read, waiter -> client.getOutputStream().write(4));
            server.setSoTimeout(20);
            await(server.getInputStream()::read, waiter -> {});
            await(client.getInputStream()::read, Thread::interrupt);
            System.out.println(client.isClosed());
            await(listener::accept, waiter -> listener.close());
            await(selector::select, waiter -> selector.wakeup());
        }
    }
}
