package heddle.gradle;

import java.util.LinkedHashSet;
import java.util.Set;
import java.util.concurrent.Callable;
import org.gradle.api.Plugin;
import org.gradle.api.Project;
import org.gradle.api.Task;
import org.gradle.api.tasks.TaskContainer;
import org.gradle.api.tasks.TaskProvider;
import org.gradle.api.tasks.testing.Test;

/** Adds the task {@code heddleTest} to a Java project, as a part of {@code check}. */
public final class HeddlePlugin implements Plugin<Project> {
    /** Gradle makes it. */
    public HeddlePlugin() {}

    @Override
    public void apply(Project project) {
        TaskContainer tasks = project.getTasks();
        tasks.withType(HeddleTest.class).configureEach(task -> {
            task.setGroup("verification");
            task.setDescription("Checks every schedule of the tests with Heddle.");
            task.notCompatibleWithConfigurationCache("it reads the settings of a test task");
            task.getTestTask().convention("test");
            task.getIgnoreFailures().convention(false);
            task.dependsOn((Callable<?>) () -> preparationsOf(task.followed()));
        });
        project.getPluginManager().withPlugin("java", java -> {
            TaskProvider<HeddleTest> task = tasks.register("heddleTest", HeddleTest.class);
            tasks.named("check").configure(check -> check.dependsOn(task));
        });
    }

    /** The build may have made the test task wait for one of ours. */
    private static Set<Task> preparationsOf(Test test) {
        Set<Task> tasks = new LinkedHashSet<>(test.getTaskDependencies().getDependencies(test));
        tasks.removeIf(HeddleTest.class::isInstance);
        return tasks;
    }
}
