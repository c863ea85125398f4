package jdk.internal.heddle.jcstress;

import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeMap;
import java.util.regex.PatternSyntaxException;

/** The parts of a test, as its annotations name them. A test that jcstress could not run is bad input. */
final class TestClass {
    final Class<?> type;
    final boolean isAboutTermination;

    /** In the order of their names. */
    final List<Method> actors = new ArrayList<>();

    /** Each of these four is null if the test has none. */
    Method arbiter;

    Method signal;
    Class<?> state;
    Class<?> result;

    Grading grading;

    TestClass(Class<?> type) {
        this.type = type;
        String mode = Annotations.constant(Annotations.find(type, "JCStressTest"), "value");
        isAboutTermination = mode.equals("Termination");
        addClass(type);
        TreeMap<String, Method> methods = new TreeMap<>();
        for (Method method : type.getDeclaredMethods()) {
            // A bridge bears the annotations of the method that it leads to.
            if (!method.isSynthetic()) {
                methods.put(method.getName() + " " + method, method);
            }
        }
        for (Method method : methods.values()) {
            addMethod(method);
        }
        if (isAboutTermination) {
            require(actors.size() == 1, "it needs exactly one @Actor in termination mode");
            require(signal != null, "it needs a @Signal in termination mode");
        } else {
            require(!actors.isEmpty(), "it has no @Actor");
            require(state != null, "neither it nor a parameter of its methods is a @State");
            require(result != null, "no parameter of its methods is a @Result");
        }
        try {
            grading = new Grading(type);
        } catch (PatternSyntaxException malformed) {
            require(false, "the id \"" + malformed.getPattern() + "\" of an @Outcome is no regular expression");
        }
    }

    void require(boolean holds, String complaint) {
        if (!holds) {
            refuse(type.getName() + " is not a valid jcstress test: " + complaint);
        }
    }

    private void addMethod(Method method) {
        boolean isActor = Annotations.has(method, "Actor");
        boolean isArbiter = Annotations.has(method, "Arbiter");
        boolean isSignal = Annotations.has(method, "Signal");
        if (isActor) {
            actors.add(method);
        }
        if (isArbiter) {
            arbiter = theOnly(arbiter, method, "@Arbiter");
        }
        if (isSignal) {
            signal = theOnly(signal, method, "@Signal");
        }
        if (isActor || isArbiter || isSignal) {
            String others = isAboutTermination ? "a Thread" : "a @Result";
            for (Class<?> parameter : method.getParameterTypes()) {
                addClass(parameter);
                require(
                        parameter == state || parameter == (isAboutTermination ? Thread.class : result),
                        "a parameter of " + method.getName() + " is neither a @State nor " + others);
            }
        }
    }

    private void addClass(Class<?> candidate) {
        if (Annotations.has(candidate, "State")) {
            state = theOnly(state, candidate, "@State");
        } else if (Annotations.has(candidate, "Result")) {
            result = theOnly(result, candidate, "@Result");
        }
    }

    private <T> T theOnly(T known, T found, String annotation) {
        require(known == null || known == found, "it has more than one " + annotation);
        return found;
    }

    /** Ends the check. */
    private static native void refuse(String message);
}
