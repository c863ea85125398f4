package heddle.tools;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/** The providers that Surefire has chosen, each of which runs the tests of one framework. */
final class Providers {
    static final String PLATFORM = "JUnitPlatformProvider";
    static final String TESTNG = "TestNGProvider";
    /** The one for JUnit 4 that knows categories. */
    static final String JUNIT_CORE = "JUnitCoreProvider";

    private final List<Foreign> all;

    Providers(Foreign mojo, Foreign classPath) {
        all = (mojo.has("createProviders") ? mojo.call("createProviders") : mojo.call("createProviders", classPath)).list();
    }

    boolean has(String simpleName) {
        return all.stream().anyMatch(provider -> is(provider, simpleName));
    }

    boolean hasPlainJUnit() {
        return has("JUnit[34]Provider") || has(JUNIT_CORE);
    }

    /** What Surefire adds to the class path for a provider. Finding that out fetches the jars. */
    List<String> jarsOf(String simpleName) {
        List<String> jars = new ArrayList<>();
        for (Foreign provider : all) {
            if (is(provider, simpleName)) {
                Foreign found = provider.call("getProviderClasspath");
                jars.addAll(found.has("getClassPath")
                        ? found.call("getClassPath").texts()
                        : found.list().stream().map(artifact -> artifact.text("getFile")).collect(Collectors.toList()));
            }
        }
        return jars;
    }

    private static boolean is(Foreign provider, String simpleName) {
        return provider.text("getProviderName").matches(".*\\." + simpleName);
    }
}
