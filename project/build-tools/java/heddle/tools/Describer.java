package heddle.tools;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.maven.eventspy.EventSpy;

/** A Maven extension that describes each module once it is built, as {@code project/module.rs} reads it. */
public final class Describer implements EventSpy {
    private Foreign container;

    @Override
    public void init(Context context) {
        container = new Foreign(context.getData().get("plexus"));
    }

    @Override
    public void onEvent(Object object) throws IOException, ClassNotFoundException {
        Foreign event = new Foreign(object);
        if (!Class.forName("org.apache.maven.execution.ExecutionEvent").isInstance(object)
                || !event.text("getType").equals("ProjectSucceeded")) {
            return;
        }
        Foreign session = event.call("getSession");
        Foreign project = event.call("getProject");
        Map<String, Object> description;
        try {
            description = describe(session, project);
        } catch (IOException | RuntimeException | LinkageError problem) {
            // Maven would only log it.
            String cause = problem instanceof IllegalStateException ? problem.getMessage() : problem.toString();
            description = Json.object("name", project.text("getArtifactId"), "problem", String.valueOf(cause));
        }
        int position = ((List<?>) session.call("getProjects").value).indexOf(project.value);
        Path file = Paths.get(System.getenv("HEDDLE_DESCRIPTIONS"), String.format("%05d.json", position));
        Files.write(file, Json.write(description).getBytes(StandardCharsets.UTF_8));
    }

    @Override
    public void close() {}

    private Map<String, Object> describe(Foreign session, Foreign project) throws IOException {
        Foreign build = project.call("getBuild");
        String main = build.text("getOutputDirectory");
        String test = build.text("getTestOutputDirectory");
        List<Object> sources = new ArrayList<>();
        project.list("getCompileSourceRoots").forEach(it -> sources.add(source(it.text(), main)));
        project.list("getTestCompileSourceRoots").forEach(it -> sources.add(source(it.text(), test)));
        build.list("getResources").forEach(it -> sources.add(source(it.text("getDirectory"), main)));
        build.list("getTestResources").forEach(it -> sources.add(source(it.text("getDirectory"), test)));

        TestPhase phase = new TestPhase(container, session, project);
        return Json.object(
                "name", project.text("getArtifactId"),
                "folder", project.text("getBasedir"),
                "build_folder", build.text("getDirectory"),
                "build_files", buildFiles(session, project),
                "sources", sources,
                "encoding", encoding(project),
                "tasks", phase.tasks,
                "left_out", phase.leftOut,
                "warnings", phase.warnings);
    }

    /** That of the sources, or null. The compiler's own setting comes before the usual property. */
    private static Object encoding(Foreign project) {
        Foreign plugin = project.call("getPlugin", "org.apache.maven.plugins:maven-compiler-plugin");
        Foreign settings = plugin.value == null ? plugin : plugin.call("getConfiguration");
        Foreign setting = settings.value == null ? settings : settings.call("getChild", "encoding");
        String name = setting.value == null ? null : setting.text("getValue");
        // Maven leaves the name of a property that is not defined.
        boolean isSet = name != null && !name.startsWith("${");
        return isSet ? name : project.map("getProperties").get("project.build.sourceEncoding");
    }

    private static Object source(String folder, String output) {
        return Json.object("folder", folder, "output", output);
    }

    private static List<String> buildFiles(Foreign session, Foreign project) {
        List<String> files = new ArrayList<>();
        for (Foreign pom = project; pom.value != null; pom = pom.call("getParent")) {
            files.add(pom.text("getFile"));
        }
        Foreign request = session.call("getRequest");
        String[] getters = {
            "getPom", "getUserSettingsFile", "getGlobalSettingsFile", "getUserToolchainsFile", "getGlobalToolchainsFile"
        };
        for (String getter : getters) {
            files.add(request.optional(getter).text());
        }
        files.removeIf(file -> file == null);
        return files;
    }
}
