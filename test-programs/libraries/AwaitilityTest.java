// test: waitsForTheResult verified
// test: waitsForAFlagThatComesTooEarly assertion
// test: waitsForAnAssertion verified
// test: waitsForALostUpdate exception
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.time.Duration;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class AwaitilityTest {
    final AtomicBoolean isDone = new AtomicBoolean();
    final AtomicInteger result = new AtomicInteger();

    @Test
    void waitsForTheResult() {
        new Thread(() -> {
            result.set(7);
            isDone.set(true);
        }).start();
        await().atMost(Duration.ofMillis(500)).until(isDone::get);
        assertEquals(7, result.get());
    }

    @Test
    void waitsForAFlagThatComesTooEarly() {
        new Thread(() -> {
            isDone.set(true);
            result.set(7);
        }).start();
        await().untilTrue(isDone);
        assertEquals(7, result.get());
    }

    @Test
    void waitsForAnAssertion() {
        Executors.newSingleThreadScheduledExecutor().schedule(() -> result.set(7), 150, TimeUnit.MILLISECONDS);
        await().atMost(Duration.ofSeconds(2)).untilAsserted(() -> assertEquals(7, result.get()));
    }

    @Test
    void waitsForALostUpdate() {
        new Thread(() -> result.set(result.get() + 1)).start();
        result.set(result.get() + 1);
        await().atMost(Duration.ofSeconds(1)).until(() -> result.get() == 2);
    }
}
