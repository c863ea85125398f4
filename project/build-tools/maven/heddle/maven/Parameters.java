package heddle.maven;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The configuration of one execution of a plugin, with its expressions evaluated as Maven does. */
final class Parameters {
    private final Foreign configuration;
    private final Foreign evaluator;

    Parameters(Foreign session, Foreign plugin, Foreign execution) {
        configuration = execution.call("getConfiguration");
        Foreign mojo = Foreign.create("org.apache.maven.plugin.MojoExecution", plugin, "test", execution.text("getId"));
        evaluator = Foreign.create("org.apache.maven.plugin.PluginParameterExpressionEvaluator", session, mojo);
    }

    /** The parameter, or else the property that stands for it, or else null. */
    String text(String name, String property) {
        String text = valueOf(child(configuration, name));
        return text != null || property == null ? text : evaluate("${" + property + "}");
    }

    /** A list has an element for each item, or is one text with commas. */
    List<String> list(String name, String property) {
        List<String> items = new ArrayList<>();
        children(name).forEach(item -> items.add(valueOf(item)));
        items.removeIf(item -> item == null);
        String text = items.isEmpty() ? text(name, property) : null;
        return text == null || text.trim().isEmpty() ? items : new ArrayList<>(Arrays.asList(text.trim().split("\\s*,\\s*")));
    }

    /** An entry is {@code <key>value</key>}, or a {@code <property>} with a name and a value. It may have none. */
    Map<String, String> map(String name) {
        Map<String, String> entries = new LinkedHashMap<>();
        for (Foreign entry : children(name)) {
            String key = valueOf(child(entry, "name"));
            entries.put(key == null ? entry.text("getName") : key, valueOf(key == null ? entry : child(entry, "value")));
        }
        return entries;
    }

    String evaluate(String expression) {
        return evaluator.call("evaluate", expression).text();
    }

    private List<Foreign> children(String name) {
        Foreign parent = child(configuration, name);
        return parent.value == null ? Collections.emptyList() : parent.list("getChildren");
    }

    private static Foreign child(Foreign element, String name) {
        return element.value == null ? element : element.call("getChild", name);
    }

    private String valueOf(Foreign element) {
        String text = element.value == null ? null : element.text("getValue");
        return text == null || text.isEmpty() ? null : evaluate(text);
    }
}
