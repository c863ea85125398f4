package heddle.tools;

import java.io.File;
import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Properties;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What one execution of Surefire would run, and how. It takes the plugin through its own first steps. */
final class Surefire {
    private static final Pattern WORD = Pattern.compile("(?:\"[^\"]*\"|'[^']*'|\\S)+");
    /** Has the filter for methods that the versions before 2.19 keep inside their providers. */
    private static final String LATER_API = "org.apache.maven.surefire:surefire-api:2.22.2";

    private final Foreign mojo;
    private final String version;
    private final Dependencies dependencies;
    private final Foreign project;

    Surefire(Foreign mojo, String version, Dependencies dependencies, Foreign project) {
        this.mojo = mojo;
        this.version = version;
        this.dependencies = dependencies;
        this.project = project;
    }

    static boolean isOlder(String version, String other) {
        String type = "org.apache.maven.artifact.versioning.ComparableVersion";
        return version != null
                && (Integer) Foreign.create(type, version).call("compareTo", Foreign.create(type, other)).value < 0;
    }

    /** Empty if there is no class that could be a test, or if another execution has had the same settings. */
    Optional<Map<String, Object>> describe() throws IOException {
        mojo.call("setupStuff");
        Path testFolder = inModule(mojo.text("getTestClassesDirectory"));
        boolean hasTests = testFolder.toFile().isDirectory() || !mojo.optional("getDependenciesToScan").list().isEmpty();
        if (!hasTests || !mojo.is("verifyParameters") || mojo.is("hasExecutedBefore")) {
            return Optional.empty();
        }
        Foreign ownPath = mojo.call("generateTestClasspath");
        Providers providers = new Providers(mojo, ownPath);
        List<String> classPath = classPath(ownPath, providers);
        List<Path> suites = suites(providers);
        Map<String, Object> task = Json.object(
                "class_path", classPath,
                "jars", dependencies.jars(classPath),
                "user_jars", dependencies.siblings(classPath),
                "test_folders", Collections.singleton(testFolder),
                "classes", classes(),
                "frameworks", frameworks(providers, suites),
                "included_engines", mojo.optional("getIncludeJUnit5Engines").texts(),
                "excluded_engines", mojo.optional("getExcludeJUnit5Engines").texts(),
                "included_tags", commaSeparated(mojo.text("getGroups")),
                "excluded_tags", commaSeparated(mojo.text("getExcludedGroups")),
                "tag_rule", tagRule(providers),
                "filter", filter(providers),
                "testng", testNg(suites),
                "jvm_arguments", jvmArguments(),
                "jdk", jdk(),
                "environment", environment(),
                "working_directory", inModule(inFirstFork(mojo.text("getWorkingDirectory"))),
                "build_files", filesRead());
        return Optional.of(task);
    }

    private List<String> classes() {
        Foreign scan = mojo.call(mojo.has("scanForTestClasses") ? "scanForTestClasses" : "scanDirectories");
        return scan.call(scan.has("getClasses") ? "getClasses" : "getFiles").texts();
    }

    private List<String> classPath(Foreign own, Providers providers) {
        List<String> entries = (own.has("toClasspath") ? own.call("toClasspath") : own).call("getClassPath").texts();
        entries.replaceAll(entry -> inModule(entry).toString());
        // Surefire 2 brings one fixed version of the platform, whichever the project has.
        if (isOlder(version, "3.0.0-alpha")) {
            dependencies.completeJUnit(entries);
        }
        List<String> added = providers.jarsOf(Providers.PLATFORM);
        added.removeIf(jar -> jar.replace(File.separatorChar, '/').contains("/org/apache/maven/"));
        if (providers.has(Providers.TESTNG) && mojo.is("isAnyGroupsSelected")) {
            // Surefire's expressions over groups also choose among TestNG's set-up methods.
            providers.jarsOf(Providers.TESTNG).stream()
                    .filter(jar -> Dependencies.artifactOf(jar).matches("surefire-(testng-utils|grouper)"))
                    .forEach(added::add);
        }
        added.removeIf(jar -> Dependencies.artifactOf(jar).equals("testng-engine"));
        for (String jar : added) {
            if (entries.stream().map(Dependencies::artifactOf).noneMatch(Dependencies.artifactOf(jar)::equals)) {
                entries.add(jar);
            }
        }
        dependencies.completeJUnit(entries);
        return entries;
    }

    private List<String> frameworks(Providers providers, List<Path> suites) {
        List<String> frameworks = new ArrayList<>();
        boolean hasTestNg = providers.has(Providers.TESTNG);
        if (providers.has(Providers.PLATFORM)) {
            frameworks.add("platform");
        }
        if (hasTestNg || runsTestNgOnPlatform(providers)) {
            frameworks.add("testng");
        }
        // That provider has TestNG run the classes of JUnit too.
        if (providers.hasPlainJUnit() || hasTestNg && suites.isEmpty() && !"false".equals(providerProperty("junit"))) {
            frameworks.add("junit4");
        }
        return frameworks;
    }

    /** Since 3.6 the platform runs all frameworks. Heddle needs no engine for TestNG. */
    private boolean runsTestNgOnPlatform(Providers providers) {
        return hasOnlyPlatform() && providers.has(Providers.PLATFORM) && mojo.call("getTestNgArtifact").value != null;
    }

    private boolean hasOnlyPlatform() {
        return !isOlder(version, "3.6.0-alpha");
    }

    /** What {@code groups} mean to the tests of the platform. */
    private String tagRule(Providers providers) {
        return runsTestNgOnPlatform(providers) ? "ignored" : hasOnlyPlatform() ? "with_simple_names" : "plain";
    }

    /** What {@link Filters} needs to ask Surefire's filters for methods and for categories. */
    private Map<String, Object> filter(Providers providers) {
        boolean hasCategories = providers.has(Providers.JUNIT_CORE) && mojo.is("isAnyGroupsSelected");
        List<String> jars = hasCategories ? providers.jarsOf(Providers.JUNIT_CORE) : new ArrayList<>();
        List<String> patterns = new ArrayList<>();
        Foreign chosen = mojo.call("getSpecificTests");
        if (chosen.has("hasMethodPatterns") && chosen.is("hasMethodPatterns")) {
            patterns.add(chosen.text("getPluginParameterTest"));
            for (Object artifact : mojo.map("getPluginArtifactMap").values()) {
                jars.add(new Foreign(artifact).text("getFile"));
            }
        } else if (mojo.optional("getTestMethod").value != null) {
            patterns.add(mojo.text("getTestMethod").replaceFirst("^[^#]*$", "#$0"));
            jars.add(dependencies.fetch(LATER_API));
        }
        jars.removeIf(Objects::isNull);
        return Json.object("tool", "surefire", "jars", jars, "included", patterns, "has_categories", hasCategories);
    }

    /** The parameter {@code test} takes their place. */
    private List<Path> suites(Providers providers) {
        boolean areUsed = providers.has(Providers.TESTNG) && !mojo.is("isSpecificTestSpecified");
        List<String> files = areUsed ? mojo.call("getSuiteXmlFiles").texts() : Collections.emptyList();
        return files.stream().map(this::inModule).collect(Collectors.toList());
    }

    private Map<String, Object> testNg(List<Path> suites) {
        String factory = mojo.text("getObjectFactory");
        return Json.object(
                "suites", suites,
                "tests", commaSeparated(providerProperty("testnames")),
                "listeners", commaSeparated(providerProperty("listener")),
                "object_factory", factory == null ? providerProperty("objectfactory") : factory);
    }

    /** Surefire sets the properties once the JVM runs, so they win over those of {@code argLine}. */
    private List<String> jvmArguments() throws IOException {
        String line = Objects.toString(mojo.text("getArgLine"), "");
        for (Map.Entry<?, ?> late : project.map("getProperties").entrySet()) {
            line = line.replace("@{" + late.getKey() + "}", String.valueOf(late.getValue()));
        }
        List<String> arguments = new ArrayList<>();
        // What is still open is for a plugin to set in the phase `test`.
        for (Matcher word = WORD.matcher(line.replaceAll("@\\{[^}]*}", "")); word.find(); ) {
            arguments.add(word.group().replaceAll("\"([^\"]*)\"|'([^']*)'", "$1$2"));
        }
        // JUnit looks for its configuration parameters among the system properties too.
        Properties junit = new Properties();
        junit.load(new StringReader(Objects.toString(providerProperty("configurationParameters"), "")));
        Map<Object, Object> properties = new TreeMap<>(junit);
        properties.putAll(mojo.map("setupProperties"));
        properties.keySet().removeAll(Arrays.asList("maven.ext.class.path", "user.dir"));
        properties.forEach((key, value) -> arguments.add("-D" + key + "=" + value));
        arguments.replaceAll(Surefire::inFirstFork);
        return arguments;
    }

    /** That of the parameter {@code jvm} or of a toolchain, or else Maven's own. */
    private Path jdk() {
        Foreign jvm = mojo.call("getEffectiveJvm");
        String java = jvm.has("getJvmExecutable") ? jvm.text("getJvmExecutable") : jvm.text();
        return inModule(java).resolve("../..").normalize();
    }

    private Map<Object, String> environment() {
        Map<Object, String> changes = new LinkedHashMap<>();
        mojo.optional("getExcludedEnvironmentVariables").texts().forEach(name -> changes.put(name, null));
        mojo.map("getEnvironmentVariables")
                .forEach((name, value) -> changes.put(name, inFirstFork(Objects.toString(value, ""))));
        return changes;
    }

    private List<Path> filesRead() {
        return Stream.of("getIncludesFile", "getExcludesFile", "getSystemPropertiesFile")
                .map(getter -> mojo.optional(getter).text())
                .filter(Objects::nonNull)
                .map(this::inModule)
                .collect(Collectors.toList());
    }

    private String providerProperty(String name) {
        return Objects.toString(mojo.map("getProperties").get(name), null);
    }

    private Path inModule(String path) {
        return Paths.get(project.text("getBasedir")).resolve(path).normalize();
    }

    private static List<String> commaSeparated(String text) {
        return Stream.of(Objects.toString(text, "").split(","))
                .map(String::trim)
                .filter(item -> !item.isEmpty())
                .collect(Collectors.toList());
    }

    private static String inFirstFork(String text) {
        return Objects.toString(text, "").replace("${surefire.forkNumber}", "1").replace("${surefire.threadNumber}", "1");
    }
}
