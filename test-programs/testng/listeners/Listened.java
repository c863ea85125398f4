import org.testng.IInvokedMethod;
import org.testng.IInvokedMethodListener;
import org.testng.ITestResult;
import org.testng.annotations.Listeners;
import org.testng.annotations.Test;

/** Its listener fails every test of the suite that it is in. */
@Listeners(Listened.Spoiler.class)
public class Listened {
    @Test
    public void passes() {}

    public static class Spoiler implements IInvokedMethodListener {
        @Override
        public void beforeInvocation(IInvokedMethod method, ITestResult result) {}

        @Override
        public void afterInvocation(IInvokedMethod method, ITestResult result) {
            result.setStatus(ITestResult.FAILURE);
        }
    }
}
