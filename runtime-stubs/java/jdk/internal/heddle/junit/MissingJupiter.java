package jdk.internal.heddle.junit;

import java.util.List;

/** Stands where Jupiter's API is without its engine, so that no test is left out in silence. */
final class MissingJupiter implements Framework {
    static final String TEST = "org.junit.jupiter.api.Test";

    private static final String[] MARKS = {
        TEST,
        "org.junit.jupiter.api.RepeatedTest",
        "org.junit.jupiter.api.TestFactory",
        "org.junit.jupiter.api.TestTemplate",
        "org.junit.jupiter.params.ParameterizedTest"
    };

    @Override
    public List<Node> discover(Class<?> type) {
        for (String mark : MARKS) {
            if (!Foreign.annotatedMethods(type, mark).isEmpty()) {
                Tests.noteProblem("the class path lacks junit-jupiter-engine");
                break;
            }
        }
        return List.of();
    }

    @Override
    public boolean run(Run run) {
        return false;
    }

    @Override
    public void warmUp(Class<?> sample) {}
}
