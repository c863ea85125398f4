import org.openjdk.jcstress.annotations.*;
import org.openjdk.jcstress.infra.results.I_Result;

/** Tests that jcstress would refuse. */
public class Invalid {
    @JCStressTest
    public static class Stateless {
        @Actor
        public void writer(I_Result r) {}
    }

    @JCStressTest
    @State
    public static class StrayParameter {
        @Actor
        public void writer(I_Result r, String text) {}
    }

    @JCStressTest(Mode.Termination)
    public static class Unsignalled {
        @Actor
        public void worker() {}
    }

    @JCStressTest
    @Outcome(id = "(1", expect = Expect.ACCEPTABLE)
    @State
    public static class BadPattern {
        @Actor
        public void writer(I_Result r) {}
    }
}
