// expect: assertion
// release: 9
// needs: reordering
// A weak compare-and-set fails for no reason, which no volatile field repairs.
import java.util.concurrent.atomic.AtomicInteger;

public class ExplainedWeakUpdate {
    public static void main(String[] args) {
        AtomicInteger started = new AtomicInteger();
        started.weakCompareAndSetVolatile(0, 1);
        assert started.get() == 1;
    }
}
