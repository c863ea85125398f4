// test: findsNoTrace[1] verified
// test: findsNoTrace[2] assertion
// test: goesOn[1] verified
// test: goesOn[2] verified
// test: isCounted[1] verified
// test: isCounted[2] verified
// test: isMiscounted[1] assertion
// test: isMiscounted[2] assertion
// test: isAwaited[1] verified
// test: isAwaited[2] verified
// test: runsOut[1] verified
// test: runsOut[2] verified
// test: runsOut[3] exception
// test: isPrepared[1] verified
// test: isPrepared[2] assertion
// test: isCleanedUp[1] assertion
// test: isCleanedUp[2] skipped
// test: isRepeated verified
// The rows of a data provider share an instance and the teardown of their class.

import static org.testng.Assert.assertEquals;

import java.util.Iterator;
import java.util.concurrent.CountDownLatch;
import java.util.stream.Stream;
import org.testng.annotations.AfterClass;
import org.testng.annotations.AfterMethod;
import org.testng.annotations.BeforeMethod;
import org.testng.annotations.DataProvider;
import org.testng.annotations.Test;

public class RowsTest {
    public abstract static class TwoRows {
        int count;

        @DataProvider
        public Object[][] rows() {
            return new Object[][] {{1}, {2}};
        }
    }

    public static class Carrying extends TwoRows {
        @Test(dataProvider = "rows")
        public void findsNoTrace(int row) {
            assertEquals(count++, 0);
        }
    }

    public static class Continuing extends TwoRows {
        @Test(dataProvider = "rows")
        public void goesOn(int row) {
            assertEquals(++count, row);
        }
    }

    public static class Counting extends TwoRows {
        @Test(dataProvider = "rows")
        public void isCounted(int row) {
            count++;
        }

        @AfterClass
        public void hasSeenAll() {
            assertEquals(count, 2);
        }
    }

    public static class Miscounting extends TwoRows {
        @Test(dataProvider = "rows")
        public void isMiscounted(int row) {
            count++;
        }

        @AfterClass
        public void hasSeenAll() {
            assertEquals(count, 3);
        }
    }

    public static class Awaiting extends TwoRows {
        private final CountDownLatch done = new CountDownLatch(2);

        @Test(dataProvider = "rows")
        public void isAwaited(int row) {
            done.countDown();
        }

        @AfterClass
        public void awaitAll() throws InterruptedException {
            done.await();
        }
    }

    public static class Lazy {
        @DataProvider
        public Iterator<Object[]> rows() {
            return Stream.of("1", "2", "three").map(text -> new Object[] {Integer.parseInt(text)}).iterator();
        }

        @Test(dataProvider = "rows")
        public void runsOut(int row) {}
    }

    public static class Preparing extends TwoRows {
        @BeforeMethod
        public void isClean() {
            assertEquals(count, 0);
        }

        @Test(dataProvider = "rows")
        public void isPrepared(int row) {
            count++;
        }
    }

    public static class CleaningUp extends TwoRows {
        @Test(dataProvider = "rows")
        public void isCleanedUp(int row) {
            count = row;
        }

        @AfterMethod
        public void isClean() {
            assertEquals(count, 2);
        }
    }

    public static class Repeating extends TwoRows {
        @Test(dataProvider = "rows", invocationCount = 2)
        public void isRepeated(int row) {
            assertEquals(count++ % 2 + 1, row);
        }
    }
}
