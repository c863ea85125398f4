// expect: verified
// options: --max-states 100 --strategy dfs --without uncontended
// While main waits with a timeout, no other thread can come between the steps of the builder.
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;

public class SoloBuilder {
    public static void main(String[] args) throws InterruptedException {
        ConcurrentHashMap<Integer, Integer> squares = new ConcurrentHashMap<>();
        CountDownLatch go = new CountDownLatch(1);
        Thread builder = new Thread(() -> {
            try {
                go.await();
                Thread.sleep(2000);
            } catch (InterruptedException e) {
                return;
            }
            for (int i = 0; i < 2000; i++) squares.put(i, i * i);
        });
        builder.start();
        go.countDown();
        builder.join(60_000);
        assert squares.size() == 2000;
    }
}
