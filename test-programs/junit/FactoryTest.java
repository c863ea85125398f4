// release: 8
// test: counters[1] verified
// test: counters[2][1] verified
// test: counters[2][2] assertion
// test: notYet skipped
// test: firstToCount verified
// test: secondToCount verified
// Dynamic tests are checked one by one, also inside a container, and each test has fresh statics.
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.DynamicContainer.dynamicContainer;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import java.util.stream.Stream;
import org.junit.jupiter.api.Disabled;
import org.junit.jupiter.api.DynamicNode;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

public class FactoryTest {
    private static volatile int count;

    static void countTwice(boolean joinFirst) throws InterruptedException {
        Thread other = new Thread(() -> count++);
        other.start();
        if (joinFirst) {
            other.join();
        }
        count++;
        other.join();
        assertEquals(2, count);
    }

    @TestFactory
    Stream<DynamicNode> counters() {
        return Stream.of(
                dynamicTest("alone", () -> assertEquals(1, ++count)),
                dynamicContainer("two threads", Stream.of(
                        dynamicTest("in turn", () -> countTwice(true)),
                        dynamicTest("at once", () -> countTwice(false)))));
    }

    @Disabled
    @ParameterizedTest
    @ValueSource(ints = {1, 2})
    void notYet(int expected) {
        assertEquals(expected, count);
    }

    @Test
    void firstToCount() {
        assertEquals(1, ++count);
    }

    @Test
    void secondToCount() {
        assertEquals(1, ++count);
    }
}
