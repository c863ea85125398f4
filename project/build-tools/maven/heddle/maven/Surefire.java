package heddle.maven;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What one execution of Surefire would run, and how. */
final class Surefire {
    private static final List<String> DEFAULT_INCLUDES =
            Arrays.asList("**/Test*.java", "**/*Test.java", "**/*Tests.java", "**/*TestCase.java");
    private static final List<String> DEFAULT_EXCLUDES = Collections.singletonList("**/*$*");
    private static final List<String> LATER_PHASES = Arrays.asList(
            "none", "package", "pre-integration-test", "integration-test", "post-integration-test", "verify",
            "install", "deploy");
    private static final Pattern WORD = Pattern.compile("(?:\"[^\"]*\"|'[^']*'|\\S)+");

    private final Foreign session;
    private final Foreign project;
    private final Foreign execution;
    private final Parameters parameters;
    private final List<Path> filesRead = new ArrayList<>();

    Surefire(Foreign session, Foreign project, Foreign plugin, Foreign execution) {
        this.session = session;
        this.project = project;
        this.execution = execution;
        parameters = new Parameters(session, plugin, execution);
    }

    /** Whether it would under {@code mvn test}. */
    boolean runsTests() {
        return execution.list("getGoals").stream().anyMatch(goal -> goal.text().equals("test"))
                && !LATER_PHASES.contains(execution.text("getPhase"))
                && !Boolean.parseBoolean(parameters.text("skip", "maven.test.skip"))
                && !Boolean.parseBoolean(parameters.text("skipTests", "skipTests"))
                && Files.isDirectory(testFolder());
    }

    Map<String, Object> describe(Foreign container) throws IOException {
        Dependencies dependencies = new Dependencies(session, project, parameters);
        dependencies.completeJUnit(container);
        List<Object> classPath = new ArrayList<>();
        classPath.add(testFolder());
        classPath.add(path("classesDirectory", "project.build.outputDirectory"));
        classPath.addAll(dependencies.entries);
        for (String entry : parameters.list("additionalClasspathElements", "maven.test.additionalClasspath")) {
            classPath.add(inModule(entry));
        }
        Path java = path("jvm", "jvm");
        Map<String, Object> task = Json.object(
                "class_path", classPath,
                "jars", dependencies.entries.stream().filter(it -> it.endsWith(".jar")).collect(Collectors.toList()),
                "user_jars", dependencies.siblings,
                "test_folders", Collections.singleton(testFolder()),
                "included_tags", tags("groups"),
                "excluded_tags", tags("excludedGroups"),
                "jvm_arguments", jvmArguments(),
                "environment", environment(),
                "working_directory", path("workingDirectory", "basedir"),
                "jdk", java == null ? null : java.resolve("../..").normalize());
        addSelection(task);
        task.put("build_files", filesRead);
        return task;
    }

    /** The categories of JUnit 4 have operators of their own, which become those of tags. */
    private List<String> tags(String name) {
        List<String> expressions = parameters.list(name, name);
        expressions.replaceAll(text -> text.replaceAll("(?i)\\sAND\\s|&&", "&")
                .replaceAll("(?i)\\sOR\\s|\\|\\|", "|")
                .replaceAll("(?i)(?<![^\\s(&|])NOT\\s", "!")
                .replaceAll("\\.class\\b", ""));
        return expressions;
    }

    private void addSelection(Map<String, Object> task) throws IOException {
        List<String> named = parameters.list("test", "test");
        Patterns patterns = named.isEmpty()
                ? new Patterns(patterns("includes", DEFAULT_INCLUDES), patterns("excludes", DEFAULT_EXCLUDES))
                : new Patterns(named, Collections.emptyList());
        List<String> classes = new ArrayList<>();
        List<String> included = new ArrayList<>();
        List<String> excluded = new ArrayList<>();
        Path folder = testFolder();
        try (Stream<Path> files = Files.walk(folder)) {
            files.map(file -> folder.relativize(file).toString().replace(File.separatorChar, '/'))
                    .filter(path -> path.endsWith(".class") && patterns.selects(path))
                    .forEach(path -> {
                        String name = path.substring(0, path.lastIndexOf('.')).replace('/', '.');
                        classes.add(name);
                        included.addAll(patterns.includedTests(path, name));
                        excluded.addAll(patterns.excludedTests(path, name));
                    });
        }
        task.put("classes", classes);
        task.put("included_tests", patterns.includesSingleMethods() ? included : Collections.emptyList());
        task.put("excluded_tests", excluded);
    }

    private List<String> patterns(String name, List<String> defaults) throws IOException {
        List<String> patterns = parameters.list(name, "surefire." + name);
        Path file = path(name + "File", "surefire." + name + "File");
        if (file != null) {
            filesRead.add(file);
            Files.readAllLines(file).stream()
                    .map(String::trim)
                    .filter(line -> !line.isEmpty() && !line.startsWith("#"))
                    .forEach(patterns::add);
        }
        return patterns.isEmpty() ? defaults : patterns;
    }

    /** Surefire sets the properties once the JVM runs, so they win over those of {@code argLine}. */
    private List<String> jvmArguments() throws IOException {
        String line = parameters.text("argLine", "argLine");
        line = line == null ? "" : line;
        for (Map.Entry<?, ?> late : project.map("getProperties").entrySet()) {
            line = line.replace("@{" + late.getKey() + "}", String.valueOf(late.getValue()));
        }
        List<String> arguments = new ArrayList<>();
        for (Matcher word = WORD.matcher(line); word.find(); ) {
            arguments.add(word.group().replaceAll("\"([^\"]*)\"|'([^']*)'", "$1$2"));
        }
        properties().forEach((key, value) -> arguments.add("-D" + key + "=" + (value == null ? "" : value)));
        arguments.replaceAll(Surefire::inFirstFork);
        return arguments;
    }

    private Map<Object, Object> properties() throws IOException {
        Properties loaded = new Properties();
        // JUnit looks for its configuration parameters among the system properties too.
        String junit = parameters.map("properties").get("configurationParameters");
        loaded.load(new StringReader(junit == null ? "" : junit));
        Path file = path("systemPropertiesFile", "surefire.systemPropertiesFile");
        if (file != null) {
            filesRead.add(file);
            if (Files.exists(file)) {
                try (InputStream in = Files.newInputStream(file)) {
                    loaded.load(in);
                }
            }
        }
        Map<Object, Object> properties = new TreeMap<>(parameters.map("systemProperties"));
        properties.putAll(loaded);
        properties.putAll(parameters.map("systemPropertyVariables"));
        properties.putAll(session.map("getUserProperties"));
        properties.remove("maven.ext.class.path");
        properties.put("basedir", project.text("getBasedir"));
        properties.put("localRepository", session.call("getLocalRepository").text("getBasedir"));
        return properties;
    }

    private Map<String, String> environment() {
        Map<String, String> changes = new LinkedHashMap<>();
        for (String name : parameters.list("excludedEnvironmentVariables", "surefire.excludedEnvironmentVariables")) {
            changes.put(name, null);
        }
        parameters.map("environmentVariables")
                .forEach((name, value) -> changes.put(name, value == null ? "" : inFirstFork(value)));
        return changes;
    }

    private Path testFolder() {
        return path("testClassesDirectory", "project.build.testOutputDirectory");
    }

    private Path path(String name, String property) {
        String text = parameters.text(name, property);
        return text == null || text.isEmpty() ? null : inModule(inFirstFork(text));
    }

    private Path inModule(String path) {
        return Paths.get(project.text("getBasedir")).resolve(path).normalize();
    }

    private static String inFirstFork(String text) {
        return text.replace("${surefire.forkNumber}", "1").replace("${surefire.threadNumber}", "1");
    }
}
