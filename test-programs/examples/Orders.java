// expect: assertion
// message: order 1 was charged twice
// A client of a message broker and of a native library. Two models stand in for those.
import heddle.Atomic;
import heddle.Canonical;
import heddle.Replaces;
import heddle.Verify;
import java.io.IOException;
import java.net.Socket;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

public class Orders {
    /** The client. It knows that the broker may deliver an order twice, but checks too early. */
    static void work(Broker broker, Set<Integer> done) {
        try {
            for (int order; (order = broker.receive()) >= 0; broker.acknowledge(order)) {
                if (!done.contains(order)) {
                    Terminal.charge(order);
                    done.add(order);
                }
            }
        } catch (IOException lost) {
            throw new IllegalStateException(lost);
        }
    }

    public static void main(String[] args) throws Exception {
        Broker broker = new Broker("broker.example", 5672);
        Set<Integer> done = ConcurrentHashMap.newKeySet();
        Thread first = new Thread(() -> work(broker, done));
        Thread second = new Thread(() -> work(broker, done));
        first.start();
        second.start();
        broker.send(1);
        broker.finish();
    }
}

/** A vendor's library for a card terminal. */
class Terminal {
    static {
        System.loadLibrary("terminal");
    }

    static native void charge(int order);
}

/** A vendor's library for a message broker. */
class Broker {
    private final Socket socket;

    Broker(String host, int port) throws IOException {
        socket = new Socket(host, port);
    }

    void send(int order) throws IOException {
        socket.getOutputStream().write(new byte[] {'S', (byte) order});
    }

    /** Returns -1 once the sender has finished, and every order is acknowledged. */
    int receive() throws IOException {
        return socket.getInputStream().read();
    }

    void acknowledge(int order) throws IOException {
        socket.getOutputStream().write(new byte[] {'A', (byte) order});
    }

    void finish() throws IOException {
        socket.getOutputStream().write('F');
    }
}

@Replaces(Terminal.class)
class TerminalModel {
    private static final List<Integer> charged = new ArrayList<>();

    @Atomic
    static void charge(int order) {
        assert !charged.contains(order) : "order " + order + " was charged twice";
        charged.add(order);
    }
}

/** It delivers in any order, and one order a second time if that is not acknowledged yet. */
@Replaces(Broker.class)
@Atomic
class BrokerModel {
    private final List<Integer> ready = new ArrayList<>();
    private final List<Integer> unacknowledged = new ArrayList<>();
    private boolean mayRedeliver = true;
    private boolean isFinished;

    void $init(String host, int port) {}

    void send(int order) {
        ready.add(order);
    }

    int receive() {
        if (mayRedeliver && !unacknowledged.isEmpty() && Verify.anyBoolean()) {
            mayRedeliver = false;
            return unacknowledged.get(0);
        }
        Verify.await(() -> !ready.isEmpty() || isFinished && unacknowledged.isEmpty());
        if (ready.isEmpty()) {
            return -1;
        }
        int order = ready.remove(Verify.anyInt(0, ready.size() - 1));
        unacknowledged.add(order);
        return order;
    }

    void acknowledge(int order) {
        unacknowledged.remove((Integer) order);
    }

    void finish() {
        isFinished = true;
    }

    @Canonical
    private void sort() {
        Collections.sort(ready);
    }
}
