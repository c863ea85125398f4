package heddle.tools;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** What {@code mvn test} would go on to do in a module that is compiled, by Maven's own plan. */
final class TestPhase {
    private static final String SUREFIRE = "maven-surefire-plugin";
    private static final String HEDDLE = "heddle-maven-plugin";
    private static final String FAILSAFE = "maven-failsafe-plugin";
    /** Earlier ones choose their classes only in the JVM that they start. */
    private static final String OLDEST_SUREFIRE = "2.12.4";
    /** Stands in for a version whose insides are not as {@link Surefire} expects. */
    private static final String KNOWN_SUREFIRE = "3.6.0";

    final List<Object> tasks = new ArrayList<>();
    /** The tests that are not among those. */
    final List<String> leftOut = new ArrayList<>();

    final List<String> warnings = new ArrayList<>();

    private final Foreign container;
    private final Foreign session;
    private final Path testFolder;
    /** Surefire notes here what it has run. The build's own notes would make one of us skip the tests. */
    private final Map<String, Object> pluginContext = new HashMap<>();

    TestPhase(Foreign container, Foreign session, Foreign project) throws IOException {
        this.container = container;
        this.session = session;
        testFolder = Paths.get(project.call("getBuild").text("getTestOutputDirectory"));
        Foreign surefire = project.call("getPlugin", "org.apache.maven.plugins:" + SUREFIRE);
        String version = surefire.value == null ? null : surefire.text("getVersion");
        try {
            followWithUsableVersion(project, surefire);
        } finally {
            // Under the plugin, the build goes on.
            if (surefire.value != null) {
                surefire.call("setVersion", version);
            }
        }
    }

    private void followWithUsableVersion(Foreign project, Foreign surefire) throws IOException {
        if (surefire.value != null && Surefire.isOlder(surefire.text("getVersion"), OLDEST_SUREFIRE)) {
            surefire.call("setVersion", OLDEST_SUREFIRE);
        }
        try {
            follow(project);
        } catch (IllegalStateException failure) {
            if (surefire.value == null || !(failure.getCause() instanceof NoSuchMethodException)) {
                throw failure;
            }
            warnings.add("Heddle cannot ask Surefire " + surefire.text("getVersion") + " which tests it would run, and has asked "
                    + KNOWN_SUREFIRE + " instead");
            surefire.call("setVersion", KNOWN_SUREFIRE);
            tasks.clear();
            leftOut.clear();
            pluginContext.clear();
            follow(project);
        }
    }

    private void follow(Foreign project) throws IOException {
        Foreign lifecycle = container.call("lookup", "org.apache.maven.lifecycle.LifecycleExecutor");
        Set<String> planned = new HashSet<>();
        for (Foreign step : lifecycle.call("calculateExecutionPlan", session, new String[] {"test"}).list("getMojoExecutions")) {
            String plugin = step.text("getArtifactId");
            if (plugin.equals(SUREFIRE) && step.text("getGoal").equals("test")) {
                planned.add(step.text("getExecutionId"));
                ask(step, project);
            } else if (step.text("getGoal").equals("test") && !plugin.equals(HEDDLE)) {
                leftOut.add("what " + plugin + " runs");
            }
        }
        for (Foreign plugin : project.list("getBuildPlugins")) {
            for (Foreign execution : plugin.list("getExecutions")) {
                noteLater(plugin.text("getArtifactId"), execution, planned);
            }
        }
    }

    private void ask(Foreign step, Foreign project) throws IOException {
        Foreign realm = container.call("lookup", "org.apache.maven.plugin.BuildPluginManager")
                .call("getPluginRealm", session, step.call("getMojoDescriptor").call("getPluginDescriptor"));
        Foreign plugins = container.call("lookup", "org.apache.maven.plugin.MavenPluginManager");
        // Maven shows only the scopes that the last plugin asked for.
        project.call("setArtifactFilter",
                Foreign.create("org.apache.maven.artifact.resolver.filter.ScopeArtifactFilter", "test"));
        ClassLoader previous = Thread.currentThread().getContextClassLoader();
        Thread.currentThread().setContextClassLoader((ClassLoader) realm.value);
        Foreign scope = container.call("lookup", "org.apache.maven.execution.scope.internal.MojoExecutionScope");
        scope.call("enter");
        try {
            seed(scope, step, project);
            Foreign mojo = plugins.call("getConfiguredMojo", Foreign.find("org.apache.maven.plugin.Mojo"), session, step);
            mojo.call("setPluginContext", pluginContext);
            if (!mojo.is("isSkipExecution")) {
                Dependencies dependencies = new Dependencies(container, session, project);
                new Surefire(mojo, step.text("getVersion"), dependencies, project).describe().ifPresent(tasks::add);
            } else if (hasClass(".*")) {
                leftOut.add("Surefire's execution " + step.text("getExecutionId") + ", which the build skips");
            }
        } finally {
            scope.call("exit");
            Thread.currentThread().setContextClassLoader(previous);
        }
    }

    /** What Maven gives a plugin that it is about to run. */
    private void seed(Foreign scope, Foreign step, Foreign project) {
        scope.call("seed", Foreign.find("org.apache.maven.project.MavenProject"), project);
        scope.call("seed", Foreign.find("org.apache.maven.plugin.MojoExecution"), step);
        if (session.has("getSession")) {
            Foreign ofMaven4 = session.call("getSession");
            scope.call("seed", Foreign.find("org.apache.maven.api.Project"), ofMaven4.call("getProject", project));
            // A plugin's own loader does not see Maven's insides.
            ClassLoader core = session.value.getClass().getClassLoader();
            scope.call("seed", Foreign.find("org.apache.maven.api.MojoExecution"),
                    Foreign.createIn(core, "org.apache.maven.internal.impl.DefaultMojoExecution", ofMaven4, step));
        }
    }

    private void noteLater(String plugin, Foreign execution, Set<String> planned) throws IOException {
        List<String> goals = execution.call("getGoals").texts();
        String id = execution.text("getId");
        if ("none".equals(execution.text("getPhase"))) {
            return;
        }
        if (plugin.equals(SUREFIRE) && goals.contains("test") && !planned.contains(id) && hasClass(".*")) {
            leftOut.add("Surefire's execution " + id + ", which `mvn test` does not reach");
        }
        // Many a parent declares Failsafe for modules that have nothing for it.
        String configuration = String.valueOf(execution.text("getConfiguration"));
        boolean choosesTests = configuration.matches("(?s).*<(include|test|suiteXmlFile|dependenciesToScan).*");
        if (plugin.equals(FAILSAFE) && goals.contains("integration-test")
                && (choosesTests || hasClass("IT.*|.*IT|.*ITCase"))) {
            leftOut.add("the integration tests of Failsafe's execution " + id);
        }
    }

    private boolean hasClass(String simpleName) throws IOException {
        if (!Files.isDirectory(testFolder)) {
            return false;
        }
        try (Stream<Path> files = Files.walk(testFolder)) {
            return files.anyMatch(file -> file.getFileName().toString().matches("(" + simpleName + ")\\.class"));
        }
    }
}
