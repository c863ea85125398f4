// test: testLimit[1] verified
// test: testLimit[2] assertion
import junit.extensions.TestSetup;
import junit.framework.Test;
import junit.framework.TestCase;
import junit.framework.TestSuite;

/** Two cases of one name, inside a decorator. */
public class JUnit3SuiteTest extends TestCase {
    static int size = -1;

    private final int limit;

    JUnit3SuiteTest(int limit) {
        super("testLimit");
        this.limit = limit;
    }

    public static Test suite() {
        TestSuite cases = new TestSuite();
        cases.addTest(new JUnit3SuiteTest(1));
        cases.addTest(new JUnit3SuiteTest(2));
        return new TestSetup(cases) {
            @Override
            protected void setUp() {
                size = 0;
            }
        };
    }

    public void testLimit() {
        size++;
        assert size == limit;
    }
}
