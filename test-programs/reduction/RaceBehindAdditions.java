// expect: verified
// races: RaceBehindAdditions.data
// The additions order the two accesses in one of their orders only.
import java.util.concurrent.atomic.AtomicInteger;

public class RaceBehindAdditions {
    static final AtomicInteger count = new AtomicInteger();
    static int data;

    public static void main(String[] args) {
        new Thread(() -> {
            count.incrementAndGet();
            System.out.println(data);
        }).start();
        data = 1;
        count.incrementAndGet();
    }
}
