// test: startsFresh[1] verified
// test: startsFresh[2] verified
// test: accepts[1] verified
// test: accepts[2] assertion
// test: assumes[1] verified
// test: assumes[2] skipped
// test: ignored[1] skipped
// test: ignored[2] skipped
import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertTrue;
import static org.junit.Assume.assumeTrue;

import java.util.Arrays;
import java.util.List;
import org.junit.Ignore;
import org.junit.Test;
import org.junit.runner.RunWith;
import org.junit.runners.Parameterized;

/** Its discovery runs the user's code, and starts a thread. */
@RunWith(Parameterized.class)
public class JUnit4ParameterizedTest {
    static int discoveries;
    static int runs;

    private final boolean isGood;

    public JUnit4ParameterizedTest(boolean isGood) {
        this.isGood = isGood;
    }

    @Parameterized.Parameters
    public static List<Object[]> parameters() throws InterruptedException {
        Thread counter = new Thread(() -> discoveries++);
        counter.start();
        counter.join();
        return Arrays.asList(new Object[][] {{true}, {false}});
    }

    @Test
    public void startsFresh() {
        assertEquals(1, discoveries);
        assertEquals(1, ++runs);
    }

    @Test(timeout = 3000)
    public void accepts() throws InterruptedException {
        Thread.sleep(2000);
        assertTrue(isGood);
    }

    @Test
    public void assumes() {
        assumeTrue(isGood);
    }

    @Test
    @Ignore
    public void ignored() {}
}
