package jdk.internal.heddle.junit;

import java.util.List;

/** One way of finding and running tests. */
interface Framework {
    /** The trees of tests in a class; none if it is not a test class of this framework. */
    List<Node> discover(Class<?> type);

    /** Returns false if the test is another framework's. An open run that it cannot serve runs nothing. */
    boolean run(Run run);

    /** Runs the tests of a class, and none of the user's code. */
    default void warmUp(Class<?> sample) {
        for (Node root : discover(sample)) {
            run(new Run(root.testIds()));
        }
    }
}
