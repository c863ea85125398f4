package jdk.internal.heddle.jcstress;

import java.lang.annotation.Annotation;
import java.util.ArrayList;
import java.util.List;

/** Matches an outcome with a test's {@code @Outcome}s, and tells Heddle of both. */
final class Grading {
    /** Those with an id. The ones that {@code @JCStressMeta} brings come first. */
    private final List<Expectation> expectations = new ArrayList<>();

    private Expectation otherwise = new Expectation("", "FORBIDDEN", "No @Outcome matches it.");

    Grading(Class<?> test) {
        Annotation meta = Annotations.find(test, "JCStressMeta");
        if (meta != null) {
            addOutcomesOf((Class<?>) Annotations.value(meta, "value"));
        }
        addOutcomesOf(test);
        for (Expectation expectation : expectations) {
            declare(expectation);
        }
        declare(otherwise);
    }

    /** Notes how an execution has ended, and fails unless the test accepts that. */
    void judge(String outcome) {
        Expectation matched = match(outcome);
        if (!noteOutcome(outcome, matched)) {
            String kind = matched.expect.equals("FORBIDDEN") ? "forbidden" : "ungraded";
            String reason = matched.description.isEmpty() ? "" : ": " + matched.description;
            throw new AssertionError(kind + " outcome \"" + outcome + "\"" + reason);
        }
    }

    /** Joins a thread. If that can never end, the execution has the given outcome. */
    void join(Thread thread, String outcomeOfHang) throws InterruptedException {
        beginWait(outcomeOfHang, match(outcomeOfHang));
        thread.join();
        endWait();
    }

    /** An id that spells the outcome out goes before every id that only matches it as a pattern. */
    private Expectation match(String outcome) {
        for (Expectation expectation : expectations) {
            if (expectation.id.equals(outcome)) {
                return expectation;
            }
        }
        for (Expectation expectation : expectations) {
            if (expectation.pattern.matcher(outcome).matches()) {
                return expectation;
            }
        }
        return otherwise;
    }

    /** A class may have both, if it inherits one of them. */
    private void addOutcomesOf(Class<?> type) {
        Annotation several = Annotations.find(type, "Outcome$Outcomes");
        if (several != null) {
            for (Annotation outcome : (Annotation[]) Annotations.value(several, "value")) {
                add(outcome);
            }
        }
        Annotation single = Annotations.find(type, "Outcome");
        if (single != null) {
            add(single);
        }
    }

    private void add(Annotation outcome) {
        String expect = Annotations.constant(outcome, "expect");
        String description = (String) Annotations.value(outcome, "desc");
        for (String id : (String[]) Annotations.value(outcome, "id")) {
            Expectation expectation = new Expectation(id, expect, description);
            if (id.isEmpty()) {
                otherwise = expectation;
            } else {
                expectations.add(expectation);
            }
        }
    }

    private static native void declare(Expectation expectation);

    /** Returns whether the outcome passes. */
    private static native boolean noteOutcome(String outcome, Expectation matched);

    private static native void beginWait(String outcome, Expectation matched);

    private static native void endWait();
}
