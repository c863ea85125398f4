package heddle;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.extension.ExtensionConfigurationException;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.opentest4j.TestAbortedException;

/** One result of Heddle's JSON report, and what it means to JUnit. */
final class Result {
    private static final Pattern FRAME = Pattern.compile("(.*)\\.([^.]*)\\((.*?)(?::(\\d+))?\\)");

    private final Map<?, ?> json;

    Result(Map<?, ?> json) {
        this.json = json;
    }

    String target() {
        return (String) json.get("target");
    }

    /** A failure among them comes before a skip. */
    static void reportAll(List<Result> results, ExtensionContext context) {
        TestAbortedException skip = null;
        for (Result result : results) {
            try {
                result.report(context);
            } catch (TestAbortedException aborted) {
                skip = aborted;
            }
        }
        if (skip != null) {
            throw skip;
        }
    }

    /** Returns only if the test is verified, or is allowed to be incomplete. */
    void report(ExtensionContext context) {
        String verdict = (String) json.get("verdict");
        Object explanation = json.get("explanation");
        String message = explanation == null ? verdict : explanation.toString();
        Map<?, ?> incomplete = (Map<?, ?>) json.get("incomplete");
        if (incomplete != null && "true".equals(incomplete.get("allowed"))) {
            System.out.println(message);
            return;
        }
        switch (verdict) {
            case "verified":
                if (explanation != null) {
                    System.out.println(message);
                }
                return;
            case "violation":
                throw failure(message + "\nHeddle ran in " + System.getProperty("user.dir"));
            case "skipped":
            case "accepted":
                throw new TestAbortedException(message);
            default:
                if (isSkipped(verdict, context)) {
                    throw new TestAbortedException(message);
                }
                throw new AssertionError(message);
        }
    }

    private static boolean isSkipped(String verdict, ExtensionContext context) {
        String key = "heddle." + verdict;
        String choice = context.getConfigurationParameter(key).orElse(verdict.equals("incomplete") ? "skip" : "fail");
        if (!choice.equals("skip") && !choice.equals("fail")) {
            throw new ExtensionConfigurationException(key + " is `skip` or `fail`, and not `" + choice + "`");
        }
        return choice.equals("skip");
    }

    /** It has the stack of the failing thread, for the IDE to link to. */
    private AssertionError failure(String message) {
        Map<?, ?> violation = objects(json, "violations").get(0);
        List<Map<?, ?>> culprits = objects(violation, "throwables");
        for (Map<?, ?> race : objects(json, "races")) {
            boolean isThisRace = violation.get("message").toString().contains(race.get("location").toString());
            if (violation.get("kind").equals("race") && isThisRace) {
                culprits.addAll(objects(race, "accesses"));
            }
        }
        List<Map<?, ?>> threads = objects(violation, "threads");
        threads.sort(Comparator.comparing(Result::isBystander));
        culprits.addAll(threads);

        AssertionError failure = new AssertionError(message);
        if (!culprits.isEmpty()) {
            List<?> stack = (List<?>) culprits.get(0).get("stack");
            failure.setStackTrace(stack.stream().map(Result::frame).toArray(StackTraceElement[]::new));
        }
        return failure;
    }

    /** Whether a thread only waits for others to end, or for work. */
    private static boolean isBystander(Map<?, ?> thread) {
        List<?> stack = (List<?>) thread.get("stack");
        return stack.stream().anyMatch(frame -> frame.toString().startsWith("java.lang.Thread.join("))
                || stack.stream().allMatch(frame -> frame.toString().matches("(java|jdk)\\..*"));
    }

    private static StackTraceElement frame(Object text) {
        Matcher parts = FRAME.matcher(text.toString());
        if (!parts.matches()) {
            return new StackTraceElement(text.toString(), "", null, -1);
        }
        int line = parts.group(4) == null ? -1 : Integer.parseInt(parts.group(4));
        return new StackTraceElement(parts.group(1), parts.group(2), parts.group(3), line);
    }

    private static List<Map<?, ?>> objects(Map<?, ?> parent, String key) {
        List<Map<?, ?>> objects = new ArrayList<>();
        ((List<?>) parent.get(key)).forEach(object -> objects.add((Map<?, ?>) object));
        return objects;
    }
}
