package heddle.tools;

import java.io.File;
import java.util.List;
import java.util.stream.Collectors;

/** What Maven knows of a module's jars, and the further ones that it can fetch. */
final class Dependencies {
    private static final String JUPITER = "org.junit.jupiter:junit-jupiter-";
    private static final String PLATFORM = "org.junit.platform:junit-platform-";

    private final Foreign container;
    private final Foreign session;
    private final Foreign project;

    Dependencies(Foreign container, Foreign session, Foreign project) {
        this.container = container;
        this.session = session;
        this.project = project;
    }

    /** Those of the class path that are dependencies, and so must exist. */
    List<String> jars(List<String> classPath) {
        return project.list("getArtifacts").stream()
                .map(artifact -> artifact.text("getFile"))
                .filter(file -> classPath.contains(file) && file.endsWith(".jar"))
                .collect(Collectors.toList());
    }

    /** Those that the modules of this build have made. */
    List<String> siblings(List<String> classPath) {
        List<Foreign> modules = session.list("getProjects");
        return classPath.stream()
                .filter(file -> modules.stream().anyMatch(module -> isBuiltBy(module, file)))
                .collect(Collectors.toList());
    }

    /** Adds what Jupiter's API needs to run, in the versions that match the project's. */
    void completeJUnit(List<String> classPath) {
        String jupiter = versionOf(JUPITER + "api");
        String platform = versionOf(PLATFORM + "commons");
        if (jupiter != null && platform != null) {
            addIfMissing(classPath, JUPITER + "engine", jupiter);
            addIfMissing(classPath, PLATFORM + "engine", platform);
            addIfMissing(classPath, PLATFORM + "launcher", platform);
        }
    }

    String fetch(String coordinates) {
        Foreign artifact = Foreign.create("org.eclipse.aether.artifact.DefaultArtifact", coordinates);
        Foreign remotes = project.call("getRemoteProjectRepositories");
        Foreign request = Foreign.create("org.eclipse.aether.resolution.ArtifactRequest", artifact, remotes, "");
        return container.call("lookup", "org.eclipse.aether.RepositorySystem")
                .call("resolveArtifact", session.call("getRepositorySession"), request)
                .call("getArtifact").text("getFile");
    }

    /** The name of a jar without its version. */
    static String artifactOf(String file) {
        return new File(file).getName().replaceFirst("-\\d.*", "");
    }

    private void addIfMissing(List<String> classPath, String id, String version) {
        if (classPath.stream().noneMatch(file -> id.endsWith(":" + artifactOf(file)))) {
            classPath.add(fetch(id + ":" + version));
        }
    }

    private String versionOf(String id) {
        Object artifact = project.map("getArtifactMap").get(id);
        return artifact == null ? null : new Foreign(artifact).text("getBaseVersion");
    }

    private static boolean isBuiltBy(Foreign module, String file) {
        return file.startsWith(module.call("getBuild").text("getDirectory") + File.separator);
    }
}
