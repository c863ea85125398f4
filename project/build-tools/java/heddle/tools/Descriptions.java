package heddle.tools;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** A folder with a file for each module of a Maven build, as {@code project/src/build_tool/module.rs} reads it. */
public final class Descriptions {
    private final Foreign container;
    private final Foreign session;
    private final Path folder;

    /** Takes Maven's {@code PlexusContainer} and its {@code MavenSession}. */
    public Descriptions(Object container, Object session, Path folder) {
        this.container = new Foreign(container);
        this.session = new Foreign(session);
        this.folder = folder;
    }

    /** For the plugin: the tests of the current module, and the sources of all, which a report may show. */
    public void writeForCurrentModule() throws IOException {
        for (Foreign project : session.list("getProjects")) {
            write(project, project.value.equals(session.call("getCurrentProject").value));
        }
    }

    void write(Foreign project, boolean withTests) throws IOException {
        Map<String, Object> description;
        try {
            description = describe(project);
            if (withTests) {
                TestPhase phase = new TestPhase(container, session, project);
                description.putAll(
                        Json.object("tasks", phase.tasks, "left_out", phase.leftOut, "warnings", phase.warnings));
            }
        } catch (IOException | RuntimeException | LinkageError problem) {
            // Maven would only log it.
            String cause = problem instanceof IllegalStateException ? problem.getMessage() : problem.toString();
            description = Json.object("name", project.text("getArtifactId"), "problem", String.valueOf(cause));
        }
        int position = ((List<?>) session.call("getProjects").value).indexOf(project.value);
        Path file = folder.resolve(String.format("%05d.json", position));
        Files.write(file, Json.write(description).getBytes(StandardCharsets.UTF_8));
    }

    private Map<String, Object> describe(Foreign project) {
        Foreign build = project.call("getBuild");
        String main = build.text("getOutputDirectory");
        String test = build.text("getTestOutputDirectory");
        List<Object> sources = new ArrayList<>();
        project.list("getCompileSourceRoots").forEach(it -> sources.add(source(it.text(), main)));
        project.list("getTestCompileSourceRoots").forEach(it -> sources.add(source(it.text(), test)));
        build.list("getResources").forEach(it -> sources.add(source(it.text("getDirectory"), main)));
        build.list("getTestResources").forEach(it -> sources.add(source(it.text("getDirectory"), test)));

        return Json.object(
                "name", project.text("getArtifactId"),
                "folder", project.text("getBasedir"),
                "build_folder", build.text("getDirectory"),
                "build_files", buildFiles(project),
                "sources", sources,
                "encoding", encoding(project));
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

    private List<String> buildFiles(Foreign project) {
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
