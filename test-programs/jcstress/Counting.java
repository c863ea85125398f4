// test: LostUpdate assertion: 1 | 2
// test: Atomic verified: 1, 2 | 2, 1
// test: Unmatched assertion: 0, 1 | 1, 0 | 1, 1
// test: Ungraded assertion: 0 | 1
// test: Throwing exception: 1
// test: CrossedLocks deadlock: 2
import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;
import static org.openjdk.jcstress.annotations.Expect.FORBIDDEN;
import static org.openjdk.jcstress.annotations.Expect.UNKNOWN;

import java.util.concurrent.atomic.AtomicInteger;
import org.openjdk.jcstress.annotations.*;
import org.openjdk.jcstress.infra.results.II_Result;
import org.openjdk.jcstress.infra.results.I_Result;

public class Counting {
    @JCStressTest
    @Outcome(id = "2", expect = ACCEPTABLE, desc = "Both tickets are counted.")
    @Outcome(id = "1", expect = FORBIDDEN, desc = "A ticket is lost.")
    @Outcome(id = "0", expect = FORBIDDEN, desc = "Both tickets are lost.")
    @State
    public static class LostUpdate {
        int sold;

        @Actor
        public void counter() {
            sold++;
        }

        @Actor
        public void website() {
            sold++;
        }

        @Arbiter
        public void total(I_Result r) {
            r.r1 = sold;
        }
    }

    @JCStressTest
    @Outcome(id = {"1, 2", "2, 1"}, expect = ACCEPTABLE)
    @State
    public static class Atomic {
        final AtomicInteger sold = new AtomicInteger();

        @Actor
        public void counter(II_Result r) {
            r.r1 = sold.incrementAndGet();
        }

        @Actor
        public void website(II_Result r) {
            r.r2 = sold.incrementAndGet();
        }
    }

    @JCStressTest
    @Outcome(id = "1, 1", expect = ACCEPTABLE)
    @State
    public static class Unmatched {
        volatile int left;
        volatile int right;

        @Actor
        public void fromLeft(II_Result r) {
            left = 1;
            r.r1 = right;
        }

        @Actor
        public void fromRight(II_Result r) {
            right = 1;
            r.r2 = left;
        }
    }

    @JCStressTest
    @Outcome(id = "0", expect = ACCEPTABLE)
    @Outcome(id = "1", expect = UNKNOWN)
    @State
    public static class Ungraded {
        volatile int value;

        @Actor
        public void writer() {
            value = 1;
        }

        @Actor
        public void reader(I_Result r) {
            r.r1 = value;
        }
    }

    @JCStressTest
    @Outcome(expect = ACCEPTABLE)
    @State
    public static class Throwing {
        volatile String name;

        @Actor
        public void writer() {
            name = "a";
        }

        @Actor
        public void reader(I_Result r) {
            r.r1 = name.length();
        }
    }

    @JCStressTest
    @Outcome(expect = ACCEPTABLE)
    @State
    public static class CrossedLocks {
        final Object till = new Object();
        int sold;

        @Actor
        public synchronized void counter() {
            synchronized (till) {
                sold++;
            }
        }

        @Actor
        public void website() {
            synchronized (till) {
                synchronized (this) {
                    sold++;
                }
            }
        }

        @Arbiter
        public void total(I_Result r) {
            r.r1 = sold;
        }
    }
}
