package heddle.tools;

import java.lang.reflect.Proxy;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Gradle's filters for names and for categories. Each of its runners asks the matcher in its own way. */
final class GradleRules implements Filters.Rules {
    private static final String TESTING = "org.gradle.api.internal.tasks.testing.";
    private static final String PLATFORM = "org.junit.platform.engine.";
    /** Where the versions of Gradle keep it. */
    private static final String[] PLATFORM_FILTERS = {
        "JUnitPlatformTestClassProcessor$ClassMethodNameFilter",
        "JUnitPlatformTestDefinitionProcessor$ClassMethodNameFilter",
        "filters.ClassMethodNameFilter"
    };

    private final Foreign matcher;
    /** Null without the platform, and in a version of Gradle that keeps it elsewhere. */
    private Foreign platformFilter;

    /** {@code asked} are the patterns of {@code --tests}. */
    GradleRules(List<String> included, List<String> excluded, List<String> asked) {
        Object[] patterns = {set(included), set(excluded), set(asked)};
        String spec = TESTING + "filter.TestFilterSpec";
        Object[] arguments = Foreign.find(spec) == null ? patterns : new Object[] {Foreign.create(spec, patterns)};
        matcher = Foreign.create(TESTING + "filter.TestSelectionMatcher", arguments);
        for (String name : PLATFORM_FILTERS) {
            String type = TESTING + "junitplatform." + name;
            if (Foreign.find("org.junit.platform.launcher.PostDiscoveryFilter") != null && Foreign.find(type) != null) {
                platformFilter = Foreign.create(type, matcher);
            }
        }
    }

    @Override
    public boolean admitsName(Filters.Found test) {
        String outermost = test.containers.get(0);
        if (test.framework.equals("testng")) {
            return matches(test.className(), test.method) || matches(outermost, null);
        }
        if (!matcher.is("mayIncludeClass", outermost)) {
            return false;
        }
        if (test.framework.equals("junit4")) {
            return matches(outermost, null) || matches(test.className(), test.method);
        }
        if (platformFilter == null) {
            return test.containers.stream().anyMatch(container -> matches(container, test.method));
        }
        return platformFilter.call("apply", descriptorOf(test)).is("included");
    }

    @Override
    public Foreign categoryFilter(List<String> included, List<String> excluded) {
        return Foreign.create(TESTING + "junit.CategoryFilter", set(included), set(excluded), getClass().getClassLoader());
    }

    /** The test's {@code TestDescriptor}, under those of its classes and its engine. */
    private static Object descriptorOf(Filters.Found test) {
        Object parent = descriptor(null, null);
        for (String container : test.containers) {
            parent = descriptor(parent, source("ClassSource").call("from", container).value);
        }
        return descriptor(parent, source("MethodSource").call("from", test.className(), test.method).value);
    }

    private static Foreign source(String kind) {
        return new Foreign(Foreign.find(PLATFORM + "support.descriptor." + kind));
    }

    private static Object descriptor(Object parent, Object source) {
        Class<?> type = Foreign.find(PLATFORM + "TestDescriptor");
        return Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, (proxy, method, arguments) -> {
            switch (method.getName()) {
                case "getParent":
                    return Optional.ofNullable(parent);
                case "getSource":
                    return Optional.ofNullable(source);
                case "getChildren":
                    return Collections.emptySet();
                default:
                    throw new UnsupportedOperationException("Gradle's filter asks a test for " + method.getName());
            }
        });
    }

    private boolean matches(String className, String method) {
        return matcher.is("matchesTest", className, method);
    }

    private static Set<String> set(List<String> items) {
        return new LinkedHashSet<>(items);
    }
}
