// expect: assertion
// Each kind of cell is written with the value that it has, and each kind of capture is made.
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntSupplier;

public class Rewrites {
    static final AtomicInteger atomic = new AtomicInteger(1);
    static final Map<String, Integer> stock = new HashMap<>(Map.of("tea", 1, "rum", 1));
    static final List<Integer> list = new ArrayList<>(List.of(1, 1));
    int field = 1;

    void run(int one) throws InterruptedException {
        Thread other = new Thread(() -> {});
        other.start();
        other.join();
        int[] array = {1, 1};
        int local = 1;
        IntSupplier lambda = () -> field + one;
        IntSupplier reference = list::size;
        IntSupplier inner = new IntSupplier() {
            @Override
            public int getAsInt() {
                return field + one;
            }
        };
        local = one;
        field = one;
        array[1] = one;
        atomic.set(one);
        atomic.compareAndSet(2, one);
        stock.put("rum", one);
        list.set(1, one);
        assert lambda.getAsInt() + reference.getAsInt() + inner.getAsInt() == array[0] + local;
    }

    public static void main(String[] args) throws InterruptedException {
        new Rewrites().run(1);
    }
}
