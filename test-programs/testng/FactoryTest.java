// test: isSmall[1] verified
// test: isSmall[2] assertion
// test: isSmall[3] verified
// Each instance that a factory makes has its own results. The class's annotation makes its methods tests.

import static org.testng.Assert.assertTrue;

import org.testng.annotations.Factory;
import org.testng.annotations.Test;

@Test
public class FactoryTest {
    private final int number;

    private FactoryTest(int number) {
        this.number = number;
    }

    @Factory
    public static Object[] instances() {
        return new Object[] {new FactoryTest(1), new FactoryTest(20), new FactoryTest(3)};
    }

    public void isSmall() {
        assertTrue(PriorityTest.isStarted && number < 10);
    }
}
