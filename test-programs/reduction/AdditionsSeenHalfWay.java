// expect: verified
// options: --outcomes
// outcome: 0
// outcome: 1
// outcome: 2
// Nobody uses the results of the additions, but main looks between them.
import java.util.concurrent.atomic.AtomicInteger;

public class AdditionsSeenHalfWay {
    static final AtomicInteger count = new AtomicInteger();

    public static void main(String[] args) {
        new Thread(() -> {
            count.incrementAndGet();
            count.incrementAndGet();
        }).start();
        System.out.println(count.get());
    }
}
