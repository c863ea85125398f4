// release: 8
// test: isCounted[1] verified
// test: isCounted[2] verified
// test: isMiscounted[1] assertion
// test: isMiscounted[2] assertion
// A teardown that fails after one invocation is judged after all of them.

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

public class CountedInvocationsTest {
    static int sum;

    @AfterAll
    static void hasSeenAll() {
        assertEquals(3, sum);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2})
    void isCounted(int number) {
        sum += number;
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 4})
    void isMiscounted(int number) {
        sum += number;
    }
}
