package jdk.internal.heddle.junit;

import static jdk.internal.heddle.junit.Foreign.call;
import static jdk.internal.heddle.junit.Foreign.callStatic;
import static jdk.internal.heddle.junit.Foreign.implement;
import static jdk.internal.heddle.junit.Foreign.optional;
import static jdk.internal.heddle.junit.Foreign.tell;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.reflect.Method;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** Drives a {@code TestEngine} as the platform's launcher would, which a class path often lacks. */
final class Engine {
    private static final String API = "org.junit.platform.engine.";
    private static final String STORE = API + "support.store.NamespacedHierarchicalStore";
    private static final List<String> SEVERITIES = List.of("INFO", "WARNING", "ERROR");

    private final Object engine;
    private final Configuration configuration;
    private final Object parameters;

    /** What the launcher would refuse to run the tests for. */
    private final List<RuntimeException> problems = new ArrayList<>();

    Engine(Object engine, Configuration configuration) {
        this.engine = engine;
        this.configuration = configuration;
        this.parameters = configuration.parameters();
    }

    String id() {
        return (String) call(engine, "getId");
    }

    /** Returns the root {@code TestDescriptor}. */
    Object discover(List<Object> selectors) {
        Foreign.Handler answers = (method, arguments) -> switch (method) {
            case "getSelectorsByType" -> instances(selectors, (Class<?>) arguments[0]);
            case "getFiltersByType" -> new ArrayList<>();
            case "getConfigurationParameters" -> parameters;
            case "getDiscoveryListener" -> implement(
                    API + "EngineDiscoveryListener", this::heardInDiscovery, "selectorProcessed", "issueEncountered");
            case "getOutputDirectoryProvider" -> outputFolder(API + "reporting.OutputDirectoryProvider");
            default -> outputFolder(API + "OutputDirectoryCreator");
        };
        Object request = implement(API + "EngineDiscoveryRequest", answers,
                "getSelectorsByType", "getFiltersByType", "getConfigurationParameters", "getDiscoveryListener",
                "getOutputDirectoryProvider", "getOutputDirectoryCreator");
        Object root = call(engine, "discover", request, callStatic(API + "UniqueId", "forEngine", id()));
        if (!problems.isEmpty()) {
            throw problems.get(0);
        }
        return root;
    }

    void execute(Object root, Foreign.Handler events) {
        prune(root);
        Object listener = implement(API + "EngineExecutionListener", events, Platform.EVENTS);
        Class<?> type = Foreign.load(API + "ExecutionRequest");
        Method factory = longestFactory(type);
        if (factory == null) {
            tell(engine, "execute", Foreign.construct(type, root, listener, parameters));
            return;
        }
        List<Object> arguments = new ArrayList<>(List.of(root, listener, parameters));
        List<Object> stores = new ArrayList<>();
        for (Class<?> parameter : List.of(factory.getParameterTypes()).subList(3, factory.getParameterCount())) {
            String name = parameter.getName();
            if (name.equals(STORE)) {
                Object closing = callStatic(STORE + "$CloseAction", "closeAutoCloseables");
                Object ofSession = Foreign.construct(parameter, null, closing);
                stores.addAll(List.of(call(ofSession, "newChild"), ofSession));
                arguments.add(stores.get(0));
            } else {
                arguments.add(name.endsWith("CancellationToken") ? callStatic(name, "disabled") : outputFolder(name));
            }
        }
        tell(engine, "execute", callStatic(type.getName(), "create", arguments.toArray()));
        for (Object store : stores) {
            tell(store, "close");
        }
    }

    /** Later versions ask for more, and keep the shorter factories for old launchers. */
    private static Method longestFactory(Class<?> request) {
        Method longest = null;
        for (Method method : request.getDeclaredMethods()) {
            if (method.getName().equals("create")
                    && (longest == null || method.getParameterCount() > longest.getParameterCount())) {
                longest = method;
            }
        }
        return longest;
    }

    private static void prune(Object descriptor) {
        tell(descriptor, "prune");
        for (Object child : ((Set<?>) call(descriptor, "getChildren")).toArray()) {
            prune(child);
        }
    }

    private Object heardInDiscovery(String event, Object[] arguments) {
        Object last = arguments[arguments.length - 1];
        if (event.equals("selectorProcessed")) {
            if (call(last, "getStatus").toString().equals("FAILED")) {
                Throwable cause = (Throwable) optional(last, "getThrowable");
                problems.add(new IllegalStateException("cannot resolve " + arguments[1], cause));
            }
        } else {
            String critical = configuration.get("junit.platform.discovery.issue.severity.critical");
            int threshold = SEVERITIES.indexOf(critical == null ? "ERROR" : critical.trim().toUpperCase(Locale.ROOT));
            if (SEVERITIES.indexOf(call(last, "severity").toString()) >= threshold) {
                Throwable cause = (Throwable) optional(last, "cause");
                problems.add(new IllegalStateException((String) call(last, "message"), cause));
            }
        }
        return null;
    }

    /** Where tests publish files. */
    private static Object outputFolder(String type) {
        Foreign.Handler answers = (method, arguments) -> {
            Path folder = Path.of(System.getProperty("java.io.tmpdir"), "junit-output");
            try {
                return method.equals("getRootDirectory") ? folder : Files.createDirectories(folder);
            } catch (IOException refused) {
                throw new UncheckedIOException(refused);
            }
        };
        return implement(type, answers, "getRootDirectory", "createOutputDirectory");
    }

    private static List<Object> instances(List<Object> objects, Class<?> type) {
        List<Object> instances = new ArrayList<>(objects);
        instances.removeIf(object -> !type.isInstance(object));
        return instances;
    }
}
