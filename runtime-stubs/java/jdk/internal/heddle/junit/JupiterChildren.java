package jdk.internal.heddle.junit;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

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

    /** Takes the place of executing each task in turn. */
    private static void invokeAll(List<?> tasks) {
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

    /** Goes through JUnit's own {@code invokeAll}, so that a test's stack is the one it has on a JVM. */
    static void invokeChosen(Object executor, List<Object> tasks) {
        Foreign.tell(executor, "invokeAll", new ChoosingList(tasks));
    }

    /** JUnit only calls {@code forEach} on the tasks, to execute each. */
    private static final class ChoosingList extends ArrayList<Object> {
        private static final long serialVersionUID = 1;

        ChoosingList(List<Object> tasks) {
            super(tasks);
        }

        @Override
        public void forEach(Consumer<? super Object> execute) {
            invokeAll(this);
        }
    }

    private static String parentId(Object task) {
        return Descriptors.id(Foreign.optional(descriptorOf(task), "getParent"));
    }

    private static native Object descriptorOf(Object task);
}
