package heddle.tools;

import java.util.List;
import java.util.Properties;

/** Surefire's filters for methods and for categories. */
final class SurefireRules implements Filters.Rules {
    /** Null if no pattern names a method. */
    private final Foreign resolver;

    SurefireRules(List<String> patterns) {
        String moved = "org.apache.maven.surefire.api.testset.TestListResolver";
        String type = Foreign.find(moved) == null ? moved.replace(".api", "") : moved;
        resolver = patterns.isEmpty() ? null : Foreign.create(type, patterns);
    }

    @Override
    public boolean admitsName(Filters.Found test) {
        return resolver == null || resolver.is("shouldRun", test.className().replace('.', '/') + ".class", test.method);
    }

    @Override
    public Foreign categoryFilter(List<String> included, List<String> excluded) {
        Properties groups = new Properties();
        if (!included.isEmpty()) {
            groups.put("groups", String.join(",", included));
        }
        if (!excluded.isEmpty()) {
            groups.put("excludegroups", String.join(",", excluded));
        }
        return Foreign.create("org.apache.maven.surefire.common.junit48.FilterFactory", getClass().getClassLoader())
                .call("createGroupFilter", groups);
    }
}
