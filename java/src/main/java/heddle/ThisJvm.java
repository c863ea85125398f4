package heddle;

import heddle.launcher.Command;
import java.io.File;
import java.lang.management.ManagementFactory;
import java.net.URISyntaxException;
import java.net.URL;
import java.net.URLClassLoader;
import java.security.CodeSource;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;

/** How the build tool or the IDE has set this JVM up, so that Heddle's is the same. */
final class ThisJvm {
    /** The properties that describe a JVM or a test runner. Those given with -D count all the same. */
    private static final Pattern NOT_THE_USERS = Pattern.compile(
            "java\\.(home|class|library|ext|endorsed|vm|runtime|specification|vendor|version)\\b.*"
                    + "|(jdk\\.module|sun|os|surefire|org\\.gradle|idea)\\..*"
                    + "|jdk\\.debug|user\\.dir|(file|path|line)\\.separator|(native|std...?)\\.encoding");

    /** A jar that Maven or Gradle has built, and not fetched. */
    private static final Pattern OF_A_SIBLING = Pattern.compile(".*/(target|build/libs)/[^/]+\\.jar");

    /** Surefire leaves the jars of these out of {@code java.class.path}, unless the project names them. */
    private static final List<String> ADDED_BY_THE_RUNNER = Arrays.asList(
            "org.junit.jupiter.engine.JupiterTestEngine",
            "org.junit.platform.engine.TestEngine",
            "org.junit.platform.launcher.Launcher");

    private ThisJvm() {}

    static List<String> asOptions(Class<?> test) {
        List<String> options = new ArrayList<>();
        Set<String> classPath = classPath(test);
        options.add("--class-path=" + String.join(File.pathSeparator, classPath));
        classPath.stream().filter(it -> OF_A_SIBLING.matcher(it).matches()).forEach(it -> options.add("--user-jar=" + it));
        jvmArguments().forEach(argument -> options.add("--jvm-arg=" + argument));
        Command.ownJdk().ifPresent(home -> options.add("--jdk=" + home));
        return options;
    }

    private static Set<String> classPath(Class<?> test) {
        Set<String> entries = new LinkedHashSet<>();
        for (ClassLoader loader = test.getClassLoader(); loader != null; loader = loader.getParent()) {
            if (loader instanceof URLClassLoader) {
                Arrays.stream(((URLClassLoader) loader).getURLs()).forEach(url -> addFile(url, entries));
            }
        }
        // In a modular run, the tests are patched into their module.
        if (System.getProperty("jdk.module.path") != null) {
            addSourceOf(test, entries);
        }
        for (String property : Arrays.asList("jdk.module.path", "java.class.path")) {
            for (String entry : System.getProperty(property, "").split(File.pathSeparator)) {
                if (!entry.isEmpty()) {
                    entries.add(new File(entry).getAbsolutePath());
                }
            }
        }
        for (String name : ADDED_BY_THE_RUNNER) {
            try {
                addSourceOf(Class.forName(name, false, Thread.currentThread().getContextClassLoader()), entries);
            } catch (ClassNotFoundException outOfSight) {
                // Heddle says so if it cannot do without.
            }
        }
        return entries;
    }

    private static void addSourceOf(Class<?> type, Set<String> entries) {
        CodeSource source = type.getProtectionDomain().getCodeSource();
        if (source != null) {
            addFile(source.getLocation(), entries);
        }
    }

    private static void addFile(URL url, Set<String> entries) {
        if (url != null && url.getProtocol().equals("file")) {
            try {
                entries.add(new File(url.toURI()).getPath());
            } catch (URISyntaxException notEscaped) {
                entries.add(url.getPath());
            }
        }
    }

    private static List<String> jvmArguments() {
        List<String> arguments = new ArrayList<>();
        try {
            arguments.addAll(ManagementFactory.getRuntimeMXBean().getInputArguments());
        } catch (NoClassDefFoundError moduleIsNotResolved) {
            arguments.add("--module-path");
        }
        // Surefire sets most properties only once the JVM runs.
        for (String key : new TreeSet<>(System.getProperties().stringPropertyNames())) {
            if (!NOT_THE_USERS.matcher(key).matches()) {
                arguments.add("-D" + key + "=" + System.getProperty(key));
            }
        }
        arguments.removeIf(argument -> argument.contains("\0"));
        return arguments;
    }
}
