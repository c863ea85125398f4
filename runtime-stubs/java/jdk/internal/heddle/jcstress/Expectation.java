package jdk.internal.heddle.jcstress;

import java.util.regex.Pattern;

/** One id of an {@code @Outcome}. Natives read the three texts. */
final class Expectation {
    /** It is empty for the default outcome. */
    final String id;

    /** The name of a constant of {@code Expect}. */
    final String expect;

    final String description;
    final Pattern pattern;

    Expectation(String id, String expect, String description) {
        this.id = id;
        this.expect = expect;
        this.description = description;
        this.pattern = Pattern.compile(id);
    }
}
