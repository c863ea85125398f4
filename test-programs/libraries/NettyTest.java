// test: assertionInUnreadTask assertion
// test: exceptionOnSomeSchedules exception
// test: failureThatIsRead verified
// test: failureThatAListenerSees verified
// test: exceptionThatIsHandedOver verified
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.fail;

import io.netty.util.concurrent.EventExecutor;
import io.netty.util.concurrent.Future;
import io.netty.util.concurrent.ImmediateEventExecutor;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class NettyTest {
    final EventExecutor executor = ImmediateEventExecutor.INSTANCE;
    final AtomicInteger count = new AtomicInteger();

    @Test
    void assertionInUnreadTask() throws Exception {
        Threads.together(() -> executor.submit(() -> assertEquals(1, count.get())), count::incrementAndGet);
    }

    @Test
    void exceptionOnSomeSchedules() throws Exception {
        Threads.together(() -> executor.submit(() -> 1 / count.get()), count::incrementAndGet);
    }

    @Test
    void failureThatIsRead() {
        Future<Object> failed = executor.submit(() -> fail("expected"));
        assertThrows(AssertionError.class, failed::sync);
    }

    @Test
    void failureThatAListenerSees() {
        executor.submit(() -> fail("expected")).addListener(it -> assertFalse(it.isSuccess()));
    }

    @Test
    void exceptionThatIsHandedOver() throws Exception {
        Threads.together(count::incrementAndGet, () -> {
            if (count.get() == 0) {
                executor.newPromise().setFailure(new IllegalStateException("too early"));
            }
        });
    }
}
