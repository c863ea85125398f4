package heddle.maven;

import heddle.launcher.HeddleException;
import heddle.launcher.ModuleCheck;
import heddle.tools.Descriptions;
import java.io.File;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import javax.inject.Inject;
import org.apache.maven.execution.MavenSession;
import org.apache.maven.plugin.AbstractMojo;
import org.apache.maven.plugin.MojoExecutionException;
import org.apache.maven.plugin.MojoFailureException;
import org.apache.maven.plugins.annotations.LifecyclePhase;
import org.apache.maven.plugins.annotations.Mojo;
import org.apache.maven.plugins.annotations.Parameter;
import org.apache.maven.plugins.annotations.ResolutionScope;
import org.apache.maven.project.MavenProject;
import org.codehaus.plexus.PlexusContainer;

/** Checks every schedule of the tests that Surefire would run in this module. */
@Mojo(
        name = "test",
        defaultPhase = LifecyclePhase.VERIFY,
        requiresDependencyResolution = ResolutionScope.TEST,
        threadSafe = true)
public final class TestMojo extends AbstractMojo {
    /** Selectors as for {@code heddle test}, such as {@code *CacheTest#evicts*}. */
    @Parameter
    private List<String> selectors = new ArrayList<>();

    /** Selectors with commas between them, in place of the configured ones. */
    @Parameter(property = "heddle.selectors", readonly = true)
    private String askedSelectors;

    /** Options of {@code heddle test}, such as {@code --max-time 30s}. */
    @Parameter
    private List<String> options = new ArrayList<>();

    /** Options that follow the configured ones. */
    @Parameter(property = "heddle.options", readonly = true)
    private String askedOptions = "";

    /** Surefire's own choice of tests, which Surefire itself is asked about. */
    @Parameter(property = "test", readonly = true)
    private String test;

    /** Whether a module fails if the command line chooses tests, and it has none of them. */
    @Parameter(property = "surefire.failIfNoSpecifiedTests", defaultValue = "true")
    private boolean failIfNoSpecifiedTests;

    /** Whether the build goes on after a violation, or after a search that was not finished. */
    @Parameter(property = "maven.test.failure.ignore")
    private boolean testFailureIgnore;

    /** The program to run, in place of the one that comes with the plugin. */
    @Parameter(property = "heddle.binary")
    private String binary;

    /** Checks nothing. */
    @Parameter(property = "heddle.skip")
    private boolean skip;

    @Parameter(property = "skipTests", readonly = true)
    private boolean skipTests;

    @Parameter(property = "maven.test.skip", readonly = true)
    private boolean skipCompilingTests;

    @Parameter(defaultValue = "${session}", readonly = true)
    private MavenSession session;

    @Parameter(defaultValue = "${project}", readonly = true)
    private MavenProject project;

    private final PlexusContainer container;

    @Inject
    public TestMojo(PlexusContainer container) {
        this.container = container;
    }

    @Override
    public void execute() throws MojoExecutionException, MojoFailureException {
        if (skip || skipTests || skipCompilingTests || ModuleCheck.isStartedByHeddle()) {
            getLog().info("Heddle is skipped.");
            return;
        }
        if (project.getPackaging().equals("pom") && !hasTestClasses()) {
            return;
        }
        if (!hasTestClasses() && project.getTestCompileSourceRoots().stream().anyMatch(TestMojo::hasJava)) {
            throw new MojoExecutionException("The tests are not compiled. Run `mvn test-compile heddle:test`.");
        }
        Optional<String> failure = check();
        if (failure.isPresent() && !testFailureIgnore) {
            throw new MojoFailureException(failure.get());
        }
        failure.ifPresent(getLog()::error);
    }

    private Optional<String> check() throws MojoExecutionException {
        ModuleCheck check = new ModuleCheck();
        if (askedSelectors != null) {
            check.addSelectors(Arrays.asList(askedSelectors.split(",")));
        } else if (test == null) {
            check.addSelectors(selectors);
        }
        String asked = askedSelectors != null ? askedSelectors : test;
        if (asked != null && failIfNoSpecifiedTests && hasTestClasses()) {
            check.requireMatch(asked, "Choose modules with -pl, or add -Dsurefire.failIfNoSpecifiedTests=false.");
        }
        options.forEach(check::addOptions);
        check.addOptions(askedOptions);
        try {
            return check.run(binary, project.getBasedir().toPath(),
                    folder -> new Descriptions(container, session, folder).writeForCurrentModule());
        } catch (HeddleException failure) {
            throw new MojoExecutionException(failure.getMessage());
        }
    }

    private boolean hasTestClasses() {
        return new File(project.getBuild().getTestOutputDirectory()).isDirectory();
    }

    private static boolean hasJava(String path) {
        File[] children = new File(path).listFiles();
        return children == null
                ? path.endsWith(".java")
                : Arrays.stream(children).map(File::getPath).anyMatch(TestMojo::hasJava);
    }
}
