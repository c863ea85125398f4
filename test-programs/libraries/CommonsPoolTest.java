// test: lendsToOneAtATime verified
// test: eachBorrowsTwoOfTwo deadlock
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.commons.pool2.BasePooledObjectFactory;
import org.apache.commons.pool2.PooledObject;
import org.apache.commons.pool2.impl.DefaultPooledObject;
import org.apache.commons.pool2.impl.GenericObjectPool;
import org.junit.jupiter.api.Test;

class CommonsPoolTest {
    static class Connections extends BasePooledObjectFactory<AtomicBoolean> {
        @Override
        public AtomicBoolean create() {
            return new AtomicBoolean();
        }

        @Override
        public PooledObject<AtomicBoolean> wrap(AtomicBoolean isInUse) {
            return new DefaultPooledObject<>(isInUse);
        }
    }

    final GenericObjectPool<AtomicBoolean> pool = new GenericObjectPool<>(new Connections());

    @Test
    void lendsToOneAtATime() throws Exception {
        pool.setMaxTotal(1);
        AtomicBoolean isInUse = pool.borrowObject();
        isInUse.set(true);
        Threads.together(() -> assertFalse(pool.borrowObject().get()), () -> {
            isInUse.set(false);
            pool.returnObject(isInUse);
        });
        assertEquals(1, pool.getNumActive());
        pool.close();
    }

    @Test
    void eachBorrowsTwoOfTwo() throws Exception {
        pool.setMaxTotal(2);
        Threads.twice(() -> {
            AtomicBoolean first = pool.borrowObject();
            pool.returnObject(pool.borrowObject());
            pool.returnObject(first);
        });
    }
}
