// test: doesNotWait exception
import org.junit.Rule;
import org.junit.Test;
import org.junit.rules.ErrorCollector;

/** Other threads may run between a test's last operation and JUnit's teardown. */
public class JUnit4CollectorTest {
    @Rule
    public final ErrorCollector errors = new ErrorCollector();

    @Test
    public void doesNotWait() {
        IllegalStateException failure = new IllegalStateException();
        new Thread(() -> errors.addError(failure)).start();
    }
}
