package lamps;

import heddle.Linearizability;
import heddle.StateMachine;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;
import org.junit.platform.launcher.listeners.SummaryGeneratingListener;

class LampTest {
    /** These must stay text in the exported test, and would give two of its methods one name. */
    static final String DIM = "lit \"\\u000a\n\u00e9 */";
    static final String BRIGHT = "lit \\u000a";

    static StateMachine<AtomicInteger> chart() {
        String[] names = {"Dark", DIM, BRIGHT};
        return StateMachine.of("lamp", AtomicInteger::new, level -> names[level.get()])
                .states(names)
                .event("press\t\"", level -> level.set((level.get() + 1) % 3))
                .transition("Dark", "press\t\"", DIM)
                .transition(DIM, "press\t\"", BRIGHT)
                .transition(BRIGHT, "press\t\"", "Dark");
    }

    @Test
    void followsItsChart() {
        chart().mustReachAll().check();
    }

    @Test
    void losesAPress() {
        Linearizability.of(AtomicInteger::new)
                .operation("press()", level -> level.getAndSet(level.get() + 1))
                .check();
    }

    /** Runs the test class that is named, on an ordinary JVM. */
    public static void main(String[] args) {
        var request = LauncherDiscoveryRequestBuilder.request()
                .selectors(DiscoverySelectors.selectClass(args[0]));
        var listener = new SummaryGeneratingListener();
        LauncherFactory.create().execute(request.build(), listener);
        var summary = listener.getSummary();
        System.out.println(summary.getTestsSucceededCount() + " of " + summary.getTestsFoundCount());
    }
}
