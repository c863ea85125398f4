import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Most of these compute for longer than the first slice of a suite's time. */
class LongTest {
    private static final int LONG = 200_000_000;

    private static int count(int rounds) {
        int count = 0;
        for (int i = 0; i < rounds; i++) {
            count++;
        }
        return count;
    }

    @Test
    void failsLate() {
        assertEquals(0, count(LONG));
    }

    @ParameterizedTest
    @ValueSource(ints = {1, LONG, 2})
    void counts(int rounds) {
        assertEquals(rounds, count(rounds));
    }
}
