package jdk.internal.heddle.junit;

import java.util.ArrayList;
import java.util.List;

/**
 * Tells the row of a data provider that is the test from the others. All rows have one instance, so the
 * earlier ones run first, as predecessors. The later ones run only if the run names the whole method.
 */
final class TestNgRows {
    private static final String ROW = "/[test-template-invocation:#";

    private final Run run;
    private final String method;
    /** The number of the test's row, from 1. */
    private final int own;

    private int ended;

    /** The id of another row, from its start to the end of its {@code @AfterMethod}s. */
    private String other;

    private TestNgRows(Run run, int start) {
        this.run = run;
        this.method = run.test.substring(0, start);
        this.own = Integer.parseInt(run.test, start + ROW.length(), run.test.length() - 1, 10);
    }

    /** Null if the test is no row. */
    static TestNgRows of(Run run) {
        int start = run.test.indexOf(ROW);
        return start < 0 ? null : new TestNgRows(run, start);
    }

    /** Those that are to run, from 0. To TestNG, none means all. */
    List<Integer> indices() {
        List<Integer> indices = new ArrayList<>();
        for (int i = 0; i < own && !run.ids.contains(method); i++) {
            indices.add(i);
        }
        return indices;
    }

    boolean hasBegun() {
        return ended > 0;
    }

    boolean isOwnNext() {
        return ended + 1 == own;
    }

    /** For any sign of the row that has not ended yet. */
    void enter() {
        if (isOwnNext()) {
            leave();
        } else if (other == null) {
            other = method + ROW + (ended + 1) + "]";
            run.started(other);
        }
    }

    void endRow() {
        ended++;
    }

    /** What follows counts for the test. */
    void leave() {
        if (other != null) {
            run.finished(other);
            other = null;
        }
    }
}
