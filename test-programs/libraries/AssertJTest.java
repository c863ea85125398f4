// test: assertsOnTwoThreads verified
// test: findsALostUpdate assertion
// test: softAssertionsHold verified
// test: softAssertionsFail assertion
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.Test;

class AssertJTest {
    final AtomicInteger count = new AtomicInteger();

    @Test
    void assertsOnTwoThreads() throws Exception {
        List<Integer> seen = new CopyOnWriteArrayList<>();
        Threads.twice(() -> {
            seen.add(count.incrementAndGet());
            assertThat(seen).isNotEmpty().doesNotHaveDuplicates();
        });
        assertThat(seen).containsExactlyInAnyOrder(1, 2);
        assertThat(CompletableFuture.supplyAsync(count::get)).succeedsWithin(Duration.ofSeconds(5)).isEqualTo(2);
    }

    @Test
    void findsALostUpdate() throws Exception {
        Threads.twice(() -> count.set(count.get() + 1));
        assertThat(count).hasValue(2);
    }

    @Test
    void softAssertionsHold() throws Exception {
        SoftAssertions softly = new SoftAssertions();
        softly.assertThat(count.get()).isZero();
        Threads.twice(count::incrementAndGet);
        softly.assertThat(count.get()).isEqualTo(2);
        softly.assertAll();
    }

    @Test
    void softAssertionsFail() throws Exception {
        Threads.twice(() -> count.set(count.get() + 1));
        SoftAssertions.assertSoftly(softly -> softly.assertThat(count.get()).isEqualTo(2));
    }
}
