package jdk.internal.heddle.junit;

import static jdk.internal.heddle.junit.Foreign.call;
import static jdk.internal.heddle.junit.Foreign.tell;

import java.util.ArrayList;
import java.util.List;

/** Has a runner of JUnit 4 hand over its children, so that a run can choose among them. */
final class JUnit4Children {
    private static final String RUNNERS = "org.junit.runners.";
    private static final String SCHEDULER = RUNNERS + "model.RunnerScheduler";

    private JUnit4Children() {}

    /**
     * Says whether the runner allows it. Only JUnit's own are known to schedule their children in
     * the order of their descriptions. {@code filter} lets the run's test through, once that is known.
     */
    static boolean offer(Object runner, PlainIds ids, Object filter, Run run) {
        String kind = runner.getClass().getName();
        boolean isFlat = kind.equals(RUNNERS + "BlockJUnit4ClassRunner") || kind.equals(RUNNERS + "JUnit4");
        // A child runner can be filtered only once, so it cannot run predecessors first.
        boolean holdsRunners = kind.equals(RUNNERS + "Parameterized") && !JUnit4.declaresOrder(ids.type);
        if (!(isFlat || holdsRunners) || !Foreign.has(SCHEDULER)) {
            return false;
        }
        List<?> descriptions = JUnit4.children(call(runner, "getDescription"));
        List<?> runners = holdsRunners ? (List<?>) call(runner, "getChildren") : List.of();
        List<Runnable> scheduled = new ArrayList<>();
        Foreign.Handler scheduler = (method, arguments) -> {
            if (method.equals("schedule")) {
                scheduled.add((Runnable) arguments[0]);
                return null;
            }
            for (int i = 0; i < scheduled.size(); i++) {
                if (isFlat) {
                    run.offer(JUnit4.id(descriptions.get(i), ids), scheduled.get(i));
                    continue;
                }
                Runnable filtered = filtered(runners.get(i), filter, scheduled.get(i));
                for (Object test : JUnit4.children(descriptions.get(i))) {
                    run.offer(JUnit4.id(test, ids), filtered);
                }
            }
            run.runChosenChildren();
            return null;
        };
        tell(runner, "setScheduler", Foreign.implement(SCHEDULER, scheduler, "schedule", "finished"));
        return true;
    }

    private static Runnable filtered(Object runner, Object filter, Runnable runIt) {
        return () -> {
            tell(filter, "apply", runner);
            runIt.run();
        };
    }
}
