package heddle.tools;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Gradle's filters for names and for categories. Each of its runners asks the matcher in its own way. */
final class GradleRules implements Filters.Rules {
    private static final String TESTING = "org.gradle.api.internal.tasks.testing.";

    private final Foreign matcher;

    /** {@code asked} are the patterns of {@code --tests}. */
    GradleRules(List<String> included, List<String> excluded, List<String> asked) {
        Object[] patterns = {set(included), set(excluded), set(asked)};
        String spec = TESTING + "filter.TestFilterSpec";
        Object[] arguments = Foreign.find(spec) == null ? patterns : new Object[] {Foreign.create(spec, patterns)};
        matcher = Foreign.create(TESTING + "filter.TestSelectionMatcher", arguments);
    }

    @Override
    public boolean admitsName(Filters.Found test) {
        String outermost = test.containers.get(0);
        if (test.framework.equals("testng")) {
            return matches(test.className(), test.method) || matches(outermost, null);
        }
        if (!matcher.is("mayIncludeClass", outermost)) {
            return false;
        }
        if (test.framework.equals("junit4")) {
            return matches(outermost, null) || matches(test.className(), test.method);
        }
        for (int depth = test.containers.size() - 1; depth >= 0; depth--) {
            String container = test.containers.get(depth);
            if (matches(container, test.method)) {
                return true;
            }
            if (matcher.has("mayExcludeClass", container) && matcher.is("mayExcludeClass", container)) {
                return false;
            }
        }
        return false;
    }

    @Override
    public Foreign categoryFilter(List<String> included, List<String> excluded) {
        return Foreign.create(TESTING + "junit.CategoryFilter", set(included), set(excluded), getClass().getClassLoader());
    }

    private boolean matches(String className, String method) {
        return matcher.is("matchesTest", className, method);
    }

    private static Set<String> set(List<String> items) {
        return new LinkedHashSet<>(items);
    }
}
