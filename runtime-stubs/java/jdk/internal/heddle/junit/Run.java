package jdk.internal.heddle.junit;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * One run of a test, after its predecessors. It hears what JUnit reports, and tells Heddle what
 * concerns the test. An id is JUnit's unique id, or is made like one.
 *
 * <p>An <em>open</em> run begins with only the test's container. It learns which children to run when
 * JUnit has prepared them all, so that all tests of the container can share the work up to there.
 */
final class Run {
    /** The predecessors, and then the test. For an open run, those outside the container, and then that. */
    final List<String> ids;

    /** Until an open run comes to its test, this is a child that the container does not have. */
    String test;

    /** What runs each child of the container. Null unless the run is open. */
    private Map<String, List<Runnable>> children;

    /** The outermost node that is running for the sake of another test. */
    private String other;

    private boolean isAborted;

    Run(List<String> ids) {
        this.ids = ids;
        this.test = ids.get(ids.size() - 1);
    }

    void open() {
        children = new HashMap<>();
        test = test.concat("/[?]");
    }

    boolean isOpen() {
        return children != null;
    }

    boolean choosesAmong(String container) {
        return container.equals(ids.get(ids.size() - 1));
    }

    void offer(String id, Runnable child) {
        children.computeIfAbsent(id, it -> new ArrayList<>()).add(child);
    }

    /** Runs those of the offered children that Heddle names: the predecessors, and then the test. */
    void runChosenChildren() {
        if (hasFixedSetUp()) {
            SpringContexts.startFor(ids.get(ids.size() - 1));
        }
        boolean isTest = false;
        for (int position = 0; !isTest; position++) {
            String id = awaitChild(position);
            isTest = isLastChild(position);
            if (isTest) {
                test = id;
            }
            for (Runnable child : children.getOrDefault(id, List.of())) {
                child.run();
            }
        }
    }

    void started(String id) {
        if (id.equals(test)) {
            // What these hold is checked part by part.
            boolean isContainer = isOfKind("dynamic-container") || isOfKind("class-template-invocation");
            noteReached(isContainer);
        } else if (other == null && isOther(id)) {
            other = id;
            setOtherTestRunning(true);
        }
        if (isRepeated() && id.equals(test)) {
            beginRepetitions();
        } else if (isRepetition(id)) {
            isAborted = false;
        }
    }

    /** The node is disabled, and does not start. */
    void skipped(String id) {
        if (!isOther(id)) {
            if (id.equals(test)) {
                noteReached(false);
            }
            noteDisabled();
            aborted();
        }
    }

    /** An assumption of the running node has failed. */
    void aborted() {
        if (other == null) {
            isAborted = true;
            noteSkipped();
        }
    }

    /** Ends the execution, unless the running node is another test. */
    void failed(Throwable failure) {
        fail(failure == null ? new AssertionError("the test failed") : failure);
    }

    void finished(String id) {
        if (id.equals(other)) {
            other = null;
            setOtherTestRunning(false);
        } else if ((isRepeated() ? isRepetition(id) : id.equals(test)) && !isAborted) {
            notePassed();
        }
        if (test.startsWith(id) && test.contains(":#")) {
            beginSharedTeardown();
        }
    }

    /**
     * A predecessor, or a test that a runner cannot leave out. The vintage engine makes a dynamic
     * node for a failure that a runner ascribes to no test that it has.
     */
    private boolean isOther(String id) {
        return !test.startsWith(id) && !id.startsWith(test) && !id.contains("/[dynamic:");
    }

    /** Heddle asks for the invocations of any other template one by one. */
    private boolean isRepeated() {
        return isOfKind("test-template:");
    }

    private boolean isRepetition(String id) {
        return isRepeated() && id.startsWith(test) && !id.equals(test);
    }

    private boolean isOfKind(String kind) {
        return test.startsWith(kind, test.lastIndexOf("/[") + 2);
    }

    /** Copies of the VM may go on from here, each with another answer. */
    private static native String awaitChild(int position);

    private static native boolean isLastChild(int position);

    private static native boolean hasFixedSetUp();

    /** Halts at a container. */
    private static native void noteReached(boolean isContainer);

    /** From now on, Heddle says whether a further repetition runs. */
    private static native void beginRepetitions();

    /** What fails from now on may do so only because the method's other invocations have not run. */
    static native void beginSharedTeardown();

    private static native void noteDisabled();

    private static native void noteSkipped();

    private static native void notePassed();

    private static native void setOtherTestRunning(boolean isRunning);

    private static native void fail(Throwable failure);
}
