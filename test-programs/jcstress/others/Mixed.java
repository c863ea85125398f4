import org.junit.Test;
import org.openjdk.jcstress.annotations.*;
import org.openjdk.jcstress.infra.results.I_Result;

/** Holds a test of each kind. */
public class Mixed {
    @Test
    public void passes() {}

    @JCStressTest
    @Outcome(id = "1", expect = Expect.ACCEPTABLE)
    @State
    public static class Stress {
        @Actor
        public void writer(I_Result r) {
            r.r1 = 1;
        }
    }
}
