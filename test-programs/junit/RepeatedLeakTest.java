// release: 8
// test: registers assertion
// test: cleansUp verified
// test: fillsUpLate assertion
// test: setsAProperty assertion
// test: sharesItsInstance assertion
// A repetition sees what those before it have left, and one that leaves nothing stands for the rest.

import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.TestInfo;
import org.junit.jupiter.api.TestInstance;

public class RepeatedLeakTest {
    static final Set<String> REGISTRY = new HashSet<>();
    static int opened;

    @RepeatedTest(3)
    void registers() {
        assertTrue(REGISTRY.add("service"));
    }

    @RepeatedTest(100)
    void cleansUp(TestInfo info) {
        assertFalse(info.getDisplayName().startsWith("repetition 5 "), "it need not have run again");
        opened++;
        opened--;
    }

    @RepeatedTest(10)
    void fillsUpLate() {
        assertTrue(++opened < 8);
    }

    @RepeatedTest(2)
    void setsAProperty() throws InterruptedException {
        Thread setter = new Thread(() -> assertTrue(System.setProperty("leak", "set") == null));
        setter.start();
        setter.join();
    }

    @Nested
    @TestInstance(TestInstance.Lifecycle.PER_CLASS)
    class WithOneInstance {
        private final List<String> sessions = new ArrayList<>();

        @RepeatedTest(5)
        void sharesItsInstance() {
            sessions.add("session");
            assertTrue(sessions.size() < 5);
        }
    }
}
