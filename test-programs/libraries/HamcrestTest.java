// test: anyOrder verified
// test: oneOrder assertion
import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.contains;
import static org.hamcrest.Matchers.containsInAnyOrder;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;

class HamcrestTest {
    final List<String> order = new CopyOnWriteArrayList<>();

    @Test
    void anyOrder() throws Exception {
        Threads.together(() -> order.add("a"), () -> order.add("b"));
        assertThat(order, containsInAnyOrder("a", "b"));
    }

    @Test
    void oneOrder() throws Exception {
        Threads.together(() -> order.add("a"), () -> order.add("b"));
        assertThat(order, contains("b", "a"));
    }
}
