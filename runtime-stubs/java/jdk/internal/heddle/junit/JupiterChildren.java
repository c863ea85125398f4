package jdk.internal.heddle.junit;

import java.util.List;

/** Stands in for the platform's executor, so that a run can choose among a class's tests. */
final class JupiterChildren {
    private static final String EXECUTOR =
            "org.junit.platform.engine.support.hierarchical.SameThreadHierarchicalTestExecutorService";

    /** The run whose container has not yet come to its children. */
    private static Run waiting;

    private JupiterChildren() {}

    /** Says whether this version of JUnit allows it. */
    static boolean offer(Run run) {
        waiting = run;
        return Foreign.has(EXECUTOR);
    }

    /** Heddle calls this in place of the executor's method of the same name. */
    static void invokeAll(List<?> tasks) {
        Run run = waiting;
        if (run == null || tasks.isEmpty() || !run.choosesAmong(parentId(tasks.get(0)))) {
            for (Object task : tasks) {
                Foreign.tell(task, "execute");
            }
            return;
        }
        waiting = null;
        for (Object task : tasks) {
            run.offer(Descriptors.id(descriptorOf(task)), () -> Foreign.tell(task, "execute"));
        }
        run.runChosenChildren();
    }

    private static String parentId(Object task) {
        return Descriptors.id(Foreign.optional(descriptorOf(task), "getParent"));
    }

    private static native Object descriptorOf(Object task);
}
