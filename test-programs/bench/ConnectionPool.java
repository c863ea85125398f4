// expect: verified
// release: 8
// args: 3 2
// A pool of two connections, opened on demand, of which every second use breaks one.
// Arguments: threads, requests for each.
import java.util.ArrayDeque;
import java.util.Deque;

public class ConnectionPool {
    static class Connection {
        private boolean busy;
        private int uses;

        void query() {
            assert !busy : "shared by two clients";
            busy = true;
            uses++;
            busy = false;
        }

        boolean isBroken() {
            return uses == 2;
        }
    }

    private static final int LIMIT = 2;

    private final Deque<Connection> idle = new ArrayDeque<>();
    private int open;

    Connection borrow() throws InterruptedException {
        synchronized (this) {
            while (idle.isEmpty() && open == LIMIT) {
                wait();
            }
            if (!idle.isEmpty()) {
                return idle.pop();
            }
            open++;
        }
        return new Connection();
    }

    synchronized void giveBack(Connection connection) {
        if (connection.isBroken()) {
            open--;
        } else {
            idle.push(connection);
        }
        notify();
    }

    static class Client implements Runnable {
        private final ConnectionPool pool;
        private final int requests;

        Client(ConnectionPool pool, int requests) {
            this.pool = pool;
            this.requests = requests;
        }

        @Override
        public void run() {
            try {
                for (int i = 0; i < requests; i++) {
                    Connection connection = pool.borrow();
                    try {
                        connection.query();
                    } finally {
                        pool.giveBack(connection);
                    }
                }
            } catch (InterruptedException e) {
                throw new AssertionError(e);
            }
        }
    }

    public static void main(String[] args) throws InterruptedException {
        ConnectionPool pool = new ConnectionPool();
        Thread[] clients = new Thread[Integer.parseInt(args[0])];
        for (int i = 0; i < clients.length; i++) {
            clients[i] = new Thread(new Client(pool, Integer.parseInt(args[1])));
            clients[i].start();
        }
        for (Thread client : clients) {
            client.join();
        }
        assert pool.open == pool.idle.size();
    }
}
