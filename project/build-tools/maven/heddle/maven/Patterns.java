package heddle.maven;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** Surefire's includes and excludes. */
final class Patterns {
    private final List<Rule> includes = new ArrayList<>();
    private final List<Rule> excludes = new ArrayList<>();

    Patterns(List<String> included, List<String> excluded) {
        included.forEach(line -> add(line, includes, excludes));
        excluded.forEach(line -> add(line, excludes, includes));
    }

    /** Whether any method of the class is selected. The path is as in {@code pkg/Name.class}. */
    boolean selects(String path) {
        return (includes.isEmpty() || includes.stream().anyMatch(rule -> rule.matches(path)))
                && excludes.stream().noneMatch(rule -> rule.matches(path) && rule.methods == null);
    }

    /** Globs for the included tests of a selected class. */
    List<String> includedTests(String path, String className) {
        List<String> globs = new ArrayList<>();
        includes.forEach(rule -> rule.addGlobs(path, className, globs));
        if (includes.isEmpty()) {
            globs.add(className);
        }
        return globs;
    }

    List<String> excludedTests(String path, String className) {
        List<String> globs = new ArrayList<>();
        excludes.forEach(rule -> rule.addGlobs(path, className, globs));
        return globs;
    }

    boolean includesSingleMethods() {
        return includes.stream().anyMatch(rule -> rule.methods != null);
    }

    private static void add(String line, List<Rule> plain, List<Rule> negated) {
        for (String part : line.split(",")) {
            String text = part.trim();
            if (text.startsWith("!")) {
                negated.add(new Rule(text.substring(1).trim()));
            } else if (!text.isEmpty()) {
                plain.add(new Rule(text));
            }
        }
    }

    private static final class Rule {
        private static final String REGEX = "%regex[";

        private final Pattern file;
        /** Globs, or null for the whole class. */
        final String[] methods;

        Rule(String text) {
            boolean isRegex = text.startsWith(REGEX) && text.endsWith("]");
            String[] parts = (isRegex ? text.substring(REGEX.length(), text.length() - 1) : text).split("#", 2);
            if (isRegex && parts.length > 1) {
                throw new IllegalArgumentException("Heddle cannot follow a regular expression for methods: " + text);
            }
            file = Pattern.compile(isRegex ? parts[0] : regexOf(parts[0].trim()));
            methods = parts.length > 1 ? parts[1].trim().split("\\s*\\+\\s*") : null;
        }

        boolean matches(String path) {
            return file.matcher(path).matches();
        }

        void addGlobs(String path, String className, List<String> globs) {
            if (matches(path) && methods == null) {
                globs.add(className);
            } else if (matches(path)) {
                for (String method : methods) {
                    globs.add(className + "." + method);
                }
            }
        }

        /** The glob is a path or a class name, with or without an extension, and may start in any folder. */
        private static String regexOf(String glob) {
            String path = glob.replaceFirst("\\.(java|class|\\*)$", "").replace('.', '/').replace('\\', '/');
            StringBuilder regex = new StringBuilder("(.*/)?");
            for (int i = 0; i < path.length(); i++) {
                char c = path.charAt(i);
                if (path.startsWith("**/", i)) {
                    regex.append("(.*/)?");
                    i += 2;
                } else if (path.startsWith("**", i)) {
                    regex.append(".*");
                    i++;
                } else {
                    regex.append(c == '*' ? "[^/]*" : c == '?' ? "[^/]" : Pattern.quote(String.valueOf(c)));
                }
            }
            return regex.append(path.isEmpty() || path.endsWith("/") ? ".*" : "").append("\\.class").toString();
        }
    }
}
