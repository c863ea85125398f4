// test: Matching verified: 0, 0 | 0, 1 | 1, 1
// test: Borrowing verified: closed | open
// test: Inheriting verified: closed | open
// test: Returning verified: 3
import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;
import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE_INTERESTING;
import static org.openjdk.jcstress.annotations.Expect.FORBIDDEN;

import org.openjdk.jcstress.annotations.*;
import org.openjdk.jcstress.infra.results.II_Result;
import org.openjdk.jcstress.infra.results.I_Result;

public class Declarations {
    @State
    public static class Door {
        volatile int openings;
    }

    @Result
    public static class Sight {
        public boolean isOpen;

        @Override
        public String toString() {
            return isOpen ? "open" : "closed";
        }
    }

    @Outcome(id = "open", expect = ACCEPTABLE)
    @Outcome(id = "closed", expect = ACCEPTABLE)
    public static class Sights {}

    @JCStressTest
    @Outcome(id = "0, .*", expect = ACCEPTABLE, desc = "pattern")
    @Outcome(id = "0, 1", expect = ACCEPTABLE_INTERESTING, desc = "exact")
    @Outcome(id = ".*, 0", expect = FORBIDDEN, desc = "later pattern")
    @Outcome(id = "1", expect = FORBIDDEN, desc = "part")
    @Outcome(expect = ACCEPTABLE, desc = "default")
    public static class Matching {
        @Actor
        public void opener(Door door) {
            door.openings = 1;
        }

        @Actor
        public void watcher(II_Result r, Door door) {
            r.r1 = door.openings;
            r.r2 = door.openings;
        }
    }

    @JCStressTest
    @JCStressMeta(Sights.class)
    public static class Borrowing {
        @Actor
        public void opener(Door door) {
            door.openings = 1;
        }

        @Actor
        public void watcher(Door door, Sight sight) {
            sight.isOpen = door.openings > 0;
        }
    }

    @JCStressTest
    public static class Inheriting extends Sights {
        @Actor
        void opener(Door door) {
            door.openings = 1;
        }

        @Actor
        static void watcher(Door door, Sight sight) {
            sight.isOpen = door.openings > 0;
        }
    }

    @JCStressTest
    @Outcome(id = "3", expect = ACCEPTABLE)
    @State
    public static class Returning {
        int sum;

        @Actor
        public synchronized int one() {
            return sum += 1;
        }

        @Actor
        public synchronized Object two() {
            return sum += 2;
        }

        @Arbiter
        public double total(I_Result r) {
            return r.r1 = sum;
        }
    }
}
