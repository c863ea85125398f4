package jdk.internal.heddle.junit;

import static jdk.internal.heddle.junit.Foreign.call;
import static jdk.internal.heddle.junit.Foreign.optional;

import java.util.ArrayList;
import java.util.List;
import java.util.ServiceLoader;

/** The JUnit Platform, of JUnit 5 and 6, with whichever engines the class path has. */
final class Platform implements Framework {
    static final String ENGINE = "org.junit.platform.engine.TestEngine";
    static final String JUPITER = "org.junit.jupiter.engine.JupiterTestEngine";
    private static final String VINTAGE = "org.junit.vintage.engine.VintageTestEngine";

    /** The methods of an execution listener. Old versions have no defaults for those not needed. */
    static final String[] EVENTS = {
        "executionStarted", "executionSkipped", "executionFinished", "dynamicTestRegistered", "reportingEntryPublished"
    };

    /** An engine may be the user's code, so only a copy of the VM makes one. */
    private final List<ServiceLoader.Provider<?>> engines = Foreign.providers(Foreign.load(ENGINE));

    private final Configuration configuration = Configuration.ofUser();
    private final boolean needsLauncher = Launcher.hasPlugIns();

    /** JUnit 5.0 cannot select one invocation of a method, and runs them all. */
    private final boolean selectsInvocations =
            !Foreign.has(JUPITER) || Foreign.has("org.junit.jupiter.engine.descriptor.DynamicDescendantFilter");

    boolean hasEngine(String name) {
        return engines.stream().anyMatch(engine -> engine.type().getName().equals(name));
    }

    /** The vintage engine's ids hold the texts of parameters, so it serves only the launcher. */
    boolean servesJUnit4() {
        return needsLauncher && hasEngine(VINTAGE);
    }

    @Override
    public List<Node> discover(Class<?> type) {
        List<Node> roots = new ArrayList<>();
        for (ServiceLoader.Provider<?> engine : engines) {
            if (needsLauncher || !engine.type().getName().equals(VINTAGE)) {
                roots.add(discover(new Engine(engine.get(), configuration), type));
            }
        }
        return roots;
    }

    private Node discover(Engine engine, Class<?> type) {
        return new Descriptors(configuration).tree(engine.discover(List.of(select("selectClass", type))), type);
    }

    @Override
    public boolean run(Run run) {
        for (ServiceLoader.Provider<?> provider : engines) {
            Engine engine = new Engine(provider.get(), configuration);
            if (run.test.startsWith("[engine:" + engine.id() + "]")) {
                if (run.isOpen()) {
                    if (!needsLauncher && provider.type().getName().equals(JUPITER) && JupiterChildren.offer(run)) {
                        run(engine, run);
                    }
                } else if (needsLauncher) {
                    Launcher.execute(selectors(run), run, listener(run));
                } else {
                    run(engine, run);
                }
                return true;
            }
        }
        return false;
    }

    @Override
    public void warmUp(Class<?> sample) {
        for (ServiceLoader.Provider<?> provider : engines) {
            if (provider.type().getName().equals(JUPITER)) {
                Engine engine = new Engine(provider.get(), Configuration.bare());
                run(engine, new Run(discover(engine, sample).testIds()));
            }
        }
    }

    private void run(Engine engine, Run run) {
        Object root;
        try {
            root = engine.discover(selectors(run));
        } catch (RuntimeException | LinkageError problem) {
            Tests.noteProblem(problem);
            return;
        }
        engine.execute(root, listener(run));
    }

    private List<Object> selectors(Run run) {
        List<Object> selectors = new ArrayList<>();
        for (String id : run.ids) {
            String selectable = selectsInvocations ? id : id.replaceFirst("/\\[[a-z-]+:#.*", "");
            selectors.add(select("selectUniqueId", selectable));
        }
        return selectors;
    }

    private static Object select(String how, Object what) {
        return Foreign.callStatic("org.junit.platform.engine.discovery.DiscoverySelectors", how, what);
    }

    /** Takes an engine's descriptors and the launcher's identifiers alike. */
    private static Foreign.Handler listener(Run run) {
        return (event, arguments) -> {
            switch (event) {
                case "executionStarted" -> run.started(Descriptors.id(arguments[0]));
                case "executionSkipped" -> run.skipped(Descriptors.id(arguments[0]));
                case "executionFinished" -> {
                    switch (call(arguments[1], "getStatus").toString()) {
                        case "FAILED" -> run.failed((Throwable) optional(arguments[1], "getThrowable"));
                        case "ABORTED" -> run.aborted();
                        default -> {}
                    }
                    run.finished(Descriptors.id(arguments[0]));
                }
                default -> {}
            }
            return null;
        };
    }
}
