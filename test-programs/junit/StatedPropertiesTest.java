// test: everyInput assertion
// test: brokenInvariant property
// test: keptFormula verified
// test: idleWithoutAnswer property
// test: neverReached property
// test: skippedBeforeReaching skipped
// test: allDropped incomplete
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import heddle.Verify;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.junit.jupiter.api.Test;

class StatedPropertiesTest {
    volatile int level;

    @Test
    void everyInput() {
        assertNotEquals(7, Verify.anyInt(0, 9));
    }

    @Test
    void brokenInvariant() {
        Verify.invariant("not one", () -> level != 1);
        level = 1;
        level = 2;
    }

    @Test
    void keptFormula() {
        Verify.proposition("answered", () -> level == 1);
        Verify.ltl("F answered");
        Executors.newSingleThreadExecutor().execute(() -> level = 1);
    }

    @Test
    void idleWithoutAnswer() {
        Verify.proposition("answered", () -> level == 1);
        Verify.ltl("F answered");
        ExecutorService pool = Executors.newSingleThreadExecutor();
        pool.execute(() -> level = 2);
    }

    @Test
    void neverReached() {
        Verify.reachable("three", () -> level == 3);
        level = Verify.anyInt(1, 2);
    }

    @Test
    void skippedBeforeReaching() {
        Verify.reachable("one", () -> level == 1);
        assumeTrue(false);
        level = 1;
    }

    @Test
    void allDropped() {
        Verify.assume(level > 0);
    }
}
