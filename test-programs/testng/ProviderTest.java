// test: isSmall[1] verified
// test: isSmall[2] assertion
// test: isSmall[3] verified
// test: takesChosenRows verified
// test: rowsMeet assertion
// test: hasNoRows skipped
// test: hasBrokenRows assertion
// Each row of a data provider has a result of its own, unless the rows run in parallel.

import static org.testng.Assert.assertEquals;
import static org.testng.Assert.assertTrue;

import java.util.concurrent.atomic.AtomicInteger;
import org.testng.SkipException;
import org.testng.annotations.DataProvider;
import org.testng.annotations.Test;

public class ProviderTest {
    private final AtomicInteger inside = new AtomicInteger();

    @DataProvider
    public Object[][] numbers() {
        return new Object[][] {{1}, {20}, {3}};
    }

    @DataProvider(name = "chosen", indices = {0, 2})
    public Object[][] someNumbers() {
        return numbers();
    }

    @DataProvider(parallel = true)
    public Object[][] together() {
        return new Object[][] {{1}, {2}};
    }

    @DataProvider
    public Object[][] absent() {
        throw new SkipException("needs a database");
    }

    @DataProvider(indices = 0)
    public Object[][] broken() {
        throw new AssertionError("the rows are wrong");
    }

    @Test(dataProvider = "broken")
    public void hasBrokenRows(int number) {}

    @Test(dataProvider = "numbers")
    public void isSmall(int number) {
        assertTrue(number < 10);
    }

    @Test(dataProvider = "chosen")
    public void takesChosenRows(int number) {
        assertTrue(number < 10);
    }

    @Test(dataProvider = "together")
    public void rowsMeet(int number) {
        assertEquals(inside.incrementAndGet(), 1);
        inside.decrementAndGet();
    }

    @Test(dataProvider = "absent")
    public void hasNoRows(int number) {}
}
