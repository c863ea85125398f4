// expect: verified
// release: 8
// Main reads the result on its way into a wait, so it has done that before the timeout comes.
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

public class ReadBeforeJoin {
    static int result;

    public static void main(String[] args) throws Exception {
        CountDownLatch never = new CountDownLatch(1);
        Thread late = new Thread(() -> {
            try {
                never.await(2, TimeUnit.SECONDS);
            } catch (InterruptedException e) {
                throw new IllegalStateException(e);
            }
            result = 1;
        });
        late.start();
        int early = result;
        late.join();
        assert early == 0;
    }
}
