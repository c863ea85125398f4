// release: 8
// test: failsInTheLast assertion
// test: skipsTheLast verified
// test: skipsTheFirstAndFails assertion
// test: skipsAll skipped
// test: isToldByItsSetUp assertion
// A repetition that knows its number does not stand for the others.
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.RepetitionInfo;

class RepetitionTest {
    @RepeatedTest(3)
    void failsInTheLast(RepetitionInfo repetition) {
        assertNotEquals(3, repetition.getCurrentRepetition());
    }

    @RepeatedTest(2)
    void skipsTheLast(RepetitionInfo repetition) {
        assumeTrue(repetition.getCurrentRepetition() == 1);
    }

    @RepeatedTest(2)
    void skipsTheFirstAndFails(RepetitionInfo repetition) {
        assumeTrue(repetition.getCurrentRepetition() > 1);
        assertNotEquals(2, repetition.getCurrentRepetition());
    }

    @RepeatedTest(2)
    void skipsAll(RepetitionInfo repetition) {
        assumeTrue(repetition.getCurrentRepetition() > 2);
    }

    abstract static class Growing {
        int size;

        @BeforeEach
        void grow(RepetitionInfo repetition) {
            size = repetition.getCurrentRepetition();
        }
    }

    @Nested
    class WithSetUp extends Growing {
        @RepeatedTest(2)
        void isToldByItsSetUp() {
            assertNotEquals(2, size);
        }
    }
}
