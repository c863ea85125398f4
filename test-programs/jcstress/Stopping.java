// test: Flag verified: TERMINATED
// test: Interrupted verified: ERROR
// test: MissedPulse livelock: STALE | TERMINATED
// test: AcceptedPulse verified: STALE | TERMINATED
// test: MissedNotify deadlock: STALE | TERMINATED
// test: AcceptedNotify verified: STALE | TERMINATED
// test: NeverEnds verified: STALE
// test: SignalHangs deadlock:
import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;
import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE_INTERESTING;
import static org.openjdk.jcstress.annotations.Expect.FORBIDDEN;

import java.util.concurrent.CountDownLatch;
import org.openjdk.jcstress.annotations.*;

public class Stopping {
    @Outcome(id = "TERMINATED", expect = ACCEPTABLE)
    @Outcome(id = "STALE", expect = FORBIDDEN)
    public static class MustEnd {}

    @Outcome(id = "TERMINATED", expect = ACCEPTABLE)
    @Outcome(id = "STALE", expect = ACCEPTABLE_INTERESTING)
    public static class MayHang {}

    @State
    public static class Switch {
        volatile boolean isOn;

        void await() {
            while (!isOn) {
                Thread.onSpinWait();
            }
        }

        void pulse() {
            isOn = true;
            isOn = false;
        }

        synchronized void sleep() throws InterruptedException {
            wait();
        }

        synchronized void wake() {
            notify();
        }
    }

    @JCStressTest(Mode.Termination)
    public static class Flag extends MustEnd {
        volatile boolean isStopped;

        @Actor
        public void worker() {
            while (!isStopped) {}
        }

        @Signal
        public void stop() {
            isStopped = true;
        }
    }

    @JCStressTest(Mode.Termination)
    @Outcome(id = "ERROR", expect = ACCEPTABLE)
    public static class Interrupted {
        @Actor
        public void worker() throws InterruptedException {
            new CountDownLatch(1).await();
        }

        @Signal
        public void stop(Thread worker) {
            worker.interrupt();
        }
    }

    @JCStressTest(Mode.Termination)
    public static class MissedPulse extends MustEnd {
        @Actor
        public void worker(Switch it) {
            it.await();
        }

        @Signal
        public void stop(Switch it) {
            it.pulse();
        }
    }

    @JCStressTest(Mode.Termination)
    public static class AcceptedPulse extends MayHang {
        @Actor
        public void worker(Switch it) {
            it.await();
        }

        @Signal
        public void stop(Switch it) {
            it.pulse();
        }
    }

    @JCStressTest(Mode.Termination)
    public static class MissedNotify extends MustEnd {
        @Actor
        public void worker(Switch it) throws InterruptedException {
            it.sleep();
        }

        @Signal
        public void stop(Switch it) {
            it.wake();
        }
    }

    @JCStressTest(Mode.Termination)
    public static class AcceptedNotify extends MayHang {
        @Actor
        public void worker(Switch it) throws InterruptedException {
            it.sleep();
        }

        @Signal
        public void stop(Switch it) {
            it.wake();
        }
    }

    @JCStressTest(Mode.Termination)
    public static class NeverEnds extends MayHang {
        @Actor
        public void worker(Switch it) {
            it.await();
        }

        @Signal
        public void stop() {}
    }

    @JCStressTest(Mode.Termination)
    public static class SignalHangs extends MayHang {
        @Actor
        public void worker() {}

        @Signal
        public void stop() throws InterruptedException {
            new CountDownLatch(1).await();
        }
    }
}
