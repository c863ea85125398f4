package heddle.tools;

import java.io.IOException;
import java.lang.annotation.Annotation;
import java.lang.reflect.Method;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;

/**
 * Asks a build tool's own filter classes about the tests that Heddle has found. The class path is that
 * of the tests, followed by the tool's jars. No class of the tests is initialised.
 *
 * <p>The first file has the lines that {@code project/filter.rs} writes. The second gets a line for
 * each test, which says whether its name passes and whether its categories do.
 */
public final class Filters {
    /** One tool's way to choose. */
    interface Rules {
        boolean admitsName(Found test);

        /** JUnit 4's {@code Filter}. */
        Foreign categoryFilter(List<String> included, List<String> excluded);
    }

    /** A test, as its framework names it. */
    static final class Found {
        final String framework;
        /** The suites and classes around it, from the outside in. */
        final List<String> containers;

        final String method;

        Found(List<String> words) {
            framework = words.get(0);
            containers = words.subList(1, words.size() - 1);
            method = words.get(words.size() - 1);
        }

        String className() {
            return containers.get(containers.size() - 1);
        }
    }

    private Filters() {}

    public static void main(String[] files) throws IOException {
        Iterator<List<String>> lines = Files.readAllLines(Paths.get(files[0])).stream().map(Filters::words).iterator();
        boolean isGradle = lines.next().contains("gradle");
        List<String> included = lines.next();
        List<String> excluded = lines.next();
        List<String> asked = lines.next();
        Rules rules = isGradle ? new GradleRules(included, excluded, asked) : new SurefireRules(included);
        List<String> includedCategories = lines.next();
        List<String> excludedCategories = lines.next();
        boolean hasCategories = !includedCategories.isEmpty() || !excludedCategories.isEmpty();
        Foreign categories = hasCategories ? rules.categoryFilter(includedCategories, excludedCategories) : null;

        List<String> answers = new ArrayList<>();
        while (lines.hasNext()) {
            Found test = new Found(lines.next());
            boolean isExempt = categories == null || !test.framework.equals("junit4");
            answers.add(rules.admitsName(test) + " " + (isExempt || categories.is("shouldRun", description(test))));
        }
        Files.write(Paths.get(files[1]), answers);
    }

    private static Foreign description(Found test) {
        Class<?> type = Foreign.find(test.className());
        Annotation[] annotations = {};
        for (Method method : type.getMethods()) {
            if (test.method.split("[\\[( ]")[0].equals(method.getName()) && annotations.length == 0) {
                annotations = method.getAnnotations();
            }
        }
        return new Foreign(Foreign.find("org.junit.runner.Description"))
                .call("createTestDescription", type, test.method, annotations);
    }

    /** Each word ends in a NUL. */
    private static List<String> words(String line) {
        List<String> words = Arrays.asList(line.split("\0", -1));
        return words.subList(0, words.size() - 1);
    }
}
