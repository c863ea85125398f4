package heddle.maven;

import java.io.File;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The jars and folders that a module's tests depend on. */
final class Dependencies {
    private static final String JUPITER = "org.junit.jupiter:junit-jupiter-";
    private static final String PLATFORM = "org.junit.platform:junit-platform-";

    final List<String> entries = new ArrayList<>();
    /** Those that other modules of the build have made. */
    final List<String> siblings = new ArrayList<>();

    /** By group and artifact. */
    private final Map<String, String> versions = new HashMap<>();

    private final Foreign session;
    private final Foreign project;

    Dependencies(Foreign session, Foreign project, Parameters surefire) {
        this.session = session;
        this.project = project;
        // Maven shows only the scopes that the last plugin asked for.
        project.call("setArtifactFilter", scopeFilter("test"));
        List<String> excluded = surefire.list("classpathDependencyExcludes", "maven.test.dependency.excludes");
        String excludedScope = surefire.text("classpathDependencyScopeExclude", null);
        for (Foreign artifact : project.list("getArtifacts")) {
            String id = artifact.text("getGroupId") + ":" + artifact.text("getArtifactId");
            boolean isExcluded = excluded.stream().anyMatch(pattern -> matches(pattern, artifact))
                    || excludedScope != null && isTrue(scopeFilter(excludedScope).call("include", artifact));
            String file = artifact.text("getFile");
            if (!isExcluded && file != null && isTrue(artifact.call("getArtifactHandler").call("isAddedToClasspath"))) {
                entries.add(file);
                versions.put(id, artifact.text("getBaseVersion"));
                if (session.list("getProjects").stream().anyMatch(it -> isBuiltBy(it, file))) {
                    siblings.add(file);
                }
            }
        }
    }

    /** Adds the parts of JUnit that Surefire adds, in the versions that match the project's. */
    void completeJUnit(Foreign container) {
        String jupiter = versions.get(JUPITER + "api");
        String platform = versions.get(PLATFORM + "commons");
        if (jupiter != null && platform != null) {
            Foreign repositories = container.call("lookup", "org.eclipse.aether.RepositorySystem");
            fetch(repositories, JUPITER + "engine", jupiter);
            fetch(repositories, PLATFORM + "engine", platform);
            fetch(repositories, PLATFORM + "launcher", versions.get(PLATFORM + "engine"));
        }
    }

    private void fetch(Foreign repositories, String id, String version) {
        if (versions.putIfAbsent(id, version) == null) {
            Foreign artifact = Foreign.create("org.eclipse.aether.artifact.DefaultArtifact", id + ":" + version);
            Foreign remotes = project.call("getRemoteProjectRepositories");
            Foreign request = Foreign.create("org.eclipse.aether.resolution.ArtifactRequest", artifact, remotes, "");
            Foreign result = repositories.call("resolveArtifact", session.call("getRepositorySession"), request);
            entries.add(result.call("getArtifact").text("getFile"));
        }
    }

    private static boolean isBuiltBy(Foreign module, String file) {
        return file.startsWith(module.call("getBuild").text("getDirectory") + File.separator);
    }

    /** The pattern is {@code group:artifact:type:version} or a start of that, with wildcards. */
    private static boolean matches(String pattern, Foreign artifact) {
        List<String> getters = Arrays.asList("getGroupId", "getArtifactId", "getType", "getBaseVersion");
        String[] parts = pattern.split(":");
        boolean matches = parts.length <= getters.size();
        for (int i = 0; matches && i < parts.length; i++) {
            String regex = "\\Q" + parts[i].replace("*", "\\E.*\\Q") + "\\E";
            matches = parts[i].isEmpty() || artifact.text(getters.get(i)).matches(regex);
        }
        return matches;
    }

    private static Foreign scopeFilter(String scope) {
        return Foreign.create("org.apache.maven.artifact.resolver.filter.ScopeArtifactFilter", scope);
    }

    private static boolean isTrue(Foreign answer) {
        return (Boolean) answer.value;
    }
}
