// expect: verified
// The assumptions about a program as a whole: its threads, its copies, its settings, its
// printing and its counters.

import gov.nasa.jpf.vm.Verify;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicInteger;

class Programs extends Scenarios {
    static final AtomicInteger count = new AtomicInteger();

    // scenario: 150 states
    static Object stateSeen() throws Exception {
        Party other = call(count::incrementAndGet);
        return all(other.getState(), count.get(), other.result());
    }

    // scenario: 400 states
    static Object threadsCounted() throws Exception {
        ThreadMXBean bean = ManagementFactory.getThreadMXBean();
        Party first = call(count::get), second = call(count::get);
        return all(first.result(), second.result(), bean.getTotalStartedThreadCount());
    }

    // scenario: 50 states
    static Object copied() throws Exception {
        int[] pair = {1, 1};
        Party other = call(() -> Arrays.toString(pair.clone()));
        return all(pair.clone()[0], other.result());
    }

    // scenario: 100 states, racy
    static Object copyTorn() throws Exception {
        int[] pair = {1, 1};
        Party other = call(() -> Arrays.toString(pair.clone()));
        pair[0] = 2;
        pair[1] = 2;
        return other.result();
    }

    // scenario: 50 states
    static Object settingChanged() throws Exception {
        // A new key could make the map grow, depending on how many properties the JDK has.
        System.setProperty("mode", "slow");
        Party other = call(() -> System.getProperty("mode"));
        System.setProperty("mode", "fast");
        return other.result();
    }

    // scenario: 50 states
    static Object countedUnread() throws Exception {
        Party other = call(count::incrementAndGet);
        Verify.incrementCounter(0);
        return other.result();
    }

    // scenario: 50 states
    static Object countedUp() throws Exception {
        Party other = call(count::incrementAndGet);
        Verify.incrementCounter(0);
        return all(Verify.getCounter(0) > 0, other.result());
    }

    // scenario: 50 states
    static Object counterSet() throws Exception {
        Party other = call(count::incrementAndGet);
        Object result = other.result();
        Verify.setCounter(0, 7);
        return all(Verify.getCounter(0), result);
    }

    // scenario: 50 states
    static Object streamLocked() throws Exception {
        Party other = run(() -> System.out.print("a"));
        synchronized (System.out) {
            System.out.print("b");
            System.out.print("c");
        }
        return other.result();
    }
}
