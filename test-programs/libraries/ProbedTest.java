// test: locked verified
// test: unlocked assertion
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import org.junit.jupiter.api.Test;

/** Runs after JaCoCo has instrumented it. Both threads pass the same probes. */
class ProbedTest {
    interface Steps {
        int[] SIZES = {1, 2};

        default int size(int round) {
            return SIZES[round];
        }
    }

    final Steps steps = new Steps() {};
    volatile int total;

    void add(int round) {
        total += steps.size(round);
    }

    @Test
    void locked() throws Exception {
        Threads.twice(() -> {
            for (int round = 0; round < 2; round++) {
                synchronized (this) {
                    add(total % 2 == 0 ? round : 0);
                }
            }
        });
        assertTrue(total >= 4);
    }

    @Test
    void unlocked() throws Exception {
        Threads.twice(() -> add(0));
        assertEquals(2, total);
    }
}
