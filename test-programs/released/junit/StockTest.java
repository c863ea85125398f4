import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.concurrent.*;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.*;

class StockTest {
    final AtomicInteger stock = new AtomicInteger(1);

    void sellTwice(Runnable sale) throws InterruptedException {
        CountDownLatch sold = new CountDownLatch(1);
        new Thread(() -> {
            sale.run();
            sold.countDown();
        }).start();
        sale.run();
        sold.await();
        assertEquals(0, stock.get());
    }

    @Test
    void checksThenSells() throws InterruptedException {
        sellTwice(() -> {
            if (stock.get() > 0) stock.decrementAndGet();
        });
    }

    @Test
    @Tag("atomic")
    void sellsAtomically() throws InterruptedException {
        sellTwice(() -> stock.compareAndSet(1, 0));
    }

    @Test
    @Disabled("not yet")
    void restocks() {}
}
