package heddle.gradle;

import groovy.lang.Closure;
import heddle.launcher.HeddleException;
import heddle.launcher.ModuleCheck;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import javax.inject.Inject;
import org.codehaus.groovy.runtime.InvokerHelper;
import org.gradle.api.DefaultTask;
import org.gradle.api.GradleException;
import org.gradle.api.Project;
import org.gradle.api.provider.ListProperty;
import org.gradle.api.provider.Property;
import org.gradle.api.tasks.Input;
import org.gradle.api.tasks.TaskAction;
import org.gradle.api.tasks.UntrackedTask;
import org.gradle.api.tasks.VerificationException;
import org.gradle.api.tasks.options.Option;
import org.gradle.api.tasks.testing.Test;

/** Checks every schedule of the tests that one of Gradle's test tasks would run. */
@UntrackedTask(because = "A search that has a budget may get further the next time")
public abstract class HeddleTest extends DefaultTask {
    /** Gradle does not want to be asked for it once tasks run. */
    private final transient Project project;

    private List<String> askedTests = new ArrayList<>();

    @Inject
    public HeddleTest(Project project) {
        this.project = project;
    }

    /** The name of the task whose tests and settings count. */
    @Input
    public abstract Property<String> getTestTask();

    /** Selectors as for {@code heddle test}, such as {@code *CacheTest#evicts*}. */
    @Input
    public abstract ListProperty<String> getSelectors();

    /** Options of {@code heddle test}, such as {@code --max-time 30s}. */
    @Input
    public abstract ListProperty<String> getOptions();

    /** Whether the build goes on after a violation, or after a search that was not finished. */
    @Input
    public abstract Property<Boolean> getIgnoreFailures();

    @Option(option = "tests", description = "Checks the tests that match, as for the task test, in place of the selectors.")
    public void setAskedTests(List<String> patterns) {
        askedTests = patterns;
    }

    @TaskAction
    public void check() {
        Test test = followed();
        boolean isTurnedOff = setting("heddle.skip").filter(it -> !it.equals("false")).isPresent();
        if (isTurnedOff || ModuleCheck.isStartedByHeddle() || !wouldRun(test)) {
            getLogger().lifecycle("Heddle is skipped.");
            return;
        }
        if (test.getTestClassesDirs().getAsFileTree().isEmpty()) {
            return;
        }
        ModuleCheck check = new ModuleCheck();
        if (askedTests.isEmpty()) {
            check.addSelectors(getSelectors().get());
        } else if (test.getFilter().isFailOnNoMatchingTests()) {
            check.requireMatch(String.join(", ", askedTests), "Name the project that has it, as in :app:" + getName() + ".");
        }
        getOptions().get().forEach(check::addOptions);
        setting("heddle.options").ifPresent(check::addOptions);
        try {
            Path directory = project.getProjectDir().toPath();
            check.run(setting("heddle.binary").orElse(null), directory, this::describe).ifPresent(this::fail);
        } catch (HeddleException failure) {
            throw new GradleException(failure.getMessage());
        }
    }

    Test followed() {
        return project.getTasks().named(getTestTask().get(), Test.class).get();
    }

    /** It covers {@code enabled} too. The getter is called by name, since its type differs between versions. */
    private static boolean wouldRun(Test test) {
        return (Boolean) InvokerHelper.invokeMethod(InvokerHelper.getProperty(test, "onlyIf"), "isSatisfiedBy", test);
    }

    private void describe(Path folder) {
        project.apply(script -> script.from(HeddleTest.class.getResource("module.gradle")));
        Closure<?> describe = (Closure<?>) project.getExtensions().getExtraProperties().get("describeForHeddle");
        describe.call(folder.toFile(), project, followed(), askedTests);
    }

    private void fail(String cause) {
        if (!getIgnoreFailures().get()) {
            throw new VerificationException(cause);
        }
        getLogger().error(cause);
    }

    /** From {@code -P}, {@code gradle.properties} or {@code -D}. */
    private Optional<String> setting(String name) {
        return Optional.ofNullable(Objects.toString(project.findProperty(name), System.getProperty(name)));
    }
}
