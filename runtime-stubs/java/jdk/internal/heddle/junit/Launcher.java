package jdk.internal.heddle.junit;

import static jdk.internal.heddle.junit.Foreign.call;
import static jdk.internal.heddle.junit.Foreign.callStatic;

import java.lang.reflect.Array;
import java.util.List;
import java.util.Map;

/** The platform's own launcher, for a project that plugs listeners or filters into it. */
final class Launcher {
    private static final String API = "org.junit.platform.launcher.";
    private static final String LISTENER = "TestExecutionListener";

    private Launcher() {}

    static boolean hasPlugIns() {
        String[] services = {
            LISTENER, "LauncherSessionListener", "LauncherDiscoveryListener", "LauncherInterceptor",
            "PostDiscoveryFilter"
        };
        for (String name : services) {
            Class<?> service = Foreign.find(API + name);
            if (service != null
                    && Foreign.providers(service).stream()
                            .anyMatch(it -> !it.type().getName().startsWith("org.junit."))) {
                return true;
            }
        }
        return false;
    }

    static void execute(List<Object> selectors, Run run, Foreign.Handler events) {
        Object builder = callStatic(API + "core.LauncherDiscoveryRequestBuilder", "request");
        call(builder, "selectors", selectors);
        for (Map.Entry<String, String> parameter : Configuration.forced().entrySet()) {
            call(builder, "configurationParameter", parameter.getKey(), parameter.getValue());
        }
        Foreign.Handler planned = (event, arguments) -> {
            if (!Foreign.ask(arguments[0], "containsTests")) {
                // One of the project's filters has removed the test.
                run.aborted();
            }
            return null;
        };
        Object listeners = Array.newInstance(Foreign.load(API + LISTENER), 2);
        Array.set(listeners, 0, Foreign.implement(API + LISTENER, events, Platform.EVENTS));
        Array.set(listeners, 1, Foreign.implement(API + LISTENER, planned, "testPlanExecutionStarted"));
        Foreign.tell(callStatic(API + "core.LauncherFactory", "create"), "execute", call(builder, "build"), listeners);
    }
}
