package jdk.internal.heddle.junit;

import java.util.ArrayList;
import java.util.List;
import jdk.internal.heddle.jcstress.Harness;

/** Offers jcstress's tests to the suite. Each is a class, and has that class's name. */
final class Jcstress implements Framework {
    static final String TEST = "org.openjdk.jcstress.annotations.JCStressTest";

    private static final String START_OF_ID = "[jcstress:";

    @Override
    public List<Node> discover(Class<?> type) {
        List<Node> tests = new ArrayList<>();
        for (String name : Harness.testsIn(type)) {
            Node test = new Node();
            test.id = START_OF_ID + name + "]";
            test.name = name;
            tests.add(test);
        }
        return tests;
    }

    @Override
    public boolean run(Run run) {
        if (!run.test.startsWith(START_OF_ID)) {
            return false;
        }
        run.started(run.test);
        try {
            Harness.run(Foreign.load(run.test.substring(START_OF_ID.length(), run.test.length() - 1)));
        } catch (Throwable failure) {
            run.failed(failure);
        }
        run.finished(run.test);
        return true;
    }

    @Override
    public void warmUp(Class<?> sample) {
        Harness.warmUp();
    }
}
