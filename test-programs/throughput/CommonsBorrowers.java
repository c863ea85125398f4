// expect: incomplete
// release: 8
// jars: org.apache.commons:commons-pool2:2.13.1
// options: --strategy pos --walks 5
// Six tasks each borrow 20 times from a Commons Pool of three, and no two hold the same object.
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.commons.pool2.BasePooledObjectFactory;
import org.apache.commons.pool2.PooledObject;
import org.apache.commons.pool2.impl.DefaultPooledObject;
import org.apache.commons.pool2.impl.GenericObjectPool;
import org.apache.commons.pool2.impl.GenericObjectPoolConfig;

public class CommonsBorrowers {
    static class Connection {
        final AtomicBoolean isBusy = new AtomicBoolean();

        void query() {
            boolean wasBusy = isBusy.getAndSet(true);
            assert !wasBusy : "shared by two borrowers";
            isBusy.set(false);
        }
    }

    static class Factory extends BasePooledObjectFactory<Connection> {
        @Override
        public Connection create() {
            return new Connection();
        }

        @Override
        public PooledObject<Connection> wrap(Connection connection) {
            return new DefaultPooledObject<>(connection);
        }
    }

    public static void main(String[] args) throws Exception {
        GenericObjectPoolConfig<Connection> config = new GenericObjectPoolConfig<>();
        config.setMaxTotal(3);
        config.setJmxEnabled(false);
        try (GenericObjectPool<Connection> pool = new GenericObjectPool<>(new Factory(), config)) {
            ExecutorService executor = Executors.newFixedThreadPool(6);
            List<Future<?>> borrowers = new ArrayList<>();
            for (int t = 0; t < 6; t++) {
                borrowers.add(executor.submit(() -> {
                    for (int i = 0; i < 20; i++) {
                        Connection connection = pool.borrowObject();
                        connection.query();
                        pool.returnObject(connection);
                    }
                    return null;
                }));
            }
            executor.shutdown();
            for (Future<?> borrower : borrowers) {
                borrower.get();
            }
            assert pool.getBorrowedCount() == 6 * 20;
            assert pool.getNumActive() == 0;
        }
    }
}
