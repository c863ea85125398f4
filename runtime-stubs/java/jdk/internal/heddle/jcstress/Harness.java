package jdk.internal.heddle.jcstress;

import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeSet;
import java.util.regex.Pattern;

/**
 * Runs a jcstress test once, in place of the code that jcstress would generate for it.
 *
 * <p>Only the starts and the joins of their threads order the actors. The caller is in an atomic
 * region, so all starts are one step, and no actor can end before another has started.
 */
public final class Harness {
    private final TestClass test;
    private final Object state;
    private final Object result;
    private final Object receiver;

    private Harness(TestClass test) throws Throwable {
        this.test = test;
        state = test.state == null ? null : construct(test.state);
        result = test.isAboutTermination ? null : construct(test.result);
        receiver = test.type == test.state ? state : construct(test.type);
    }

    /** The binary names of the tests among a class and those nested in it. */
    public static TreeSet<String> testsIn(Class<?> type) {
        TreeSet<String> names = new TreeSet<>();
        if (Annotations.has(type, "JCStressTest")) {
            names.add(type.getName());
        }
        for (Class<?> nested : type.getDeclaredClasses()) {
            names.addAll(testsIn(nested));
        }
        return names;
    }

    /** Throws what the test's code throws on this thread, or an error for an outcome that fails. */
    public static void run(Class<?> type) throws Throwable {
        TestClass test = new TestClass(type);
        Harness harness = new Harness(test);
        test.grading.judge(test.isAboutTermination ? harness.signalActor() : harness.runActors());
    }

    /** Initialises the classes that match an outcome, which would otherwise restart each search. */
    public static void warmUp() {
        Pattern.compile("(0|1), [0-9].*").matcher("0, 0").matches();
    }

    private String runActors() throws Exception {
        ActorThread[] threads = new ActorThread[test.actors.size()];
        for (int i = 0; i < threads.length; i++) {
            threads[i] = threadOf(test.actors.get(i));
        }
        Call arbiter = test.arbiter == null ? null : callOf(test.arbiter, null);
        for (Thread thread : threads) {
            thread.start();
        }
        for (Thread thread : threads) {
            thread.join();
        }
        if (arbiter != null) {
            arbiter.make();
        }
        return String.valueOf(result.toString());
    }

    private String signalActor() throws InterruptedException {
        ActorThread actor = threadOf(test.actors.get(0));
        Call signal = callOf(test.signal, actor);
        boolean hasThrown = false;
        actor.start();
        try {
            signal.make();
        } catch (Exception thrown) {
            hasThrown = true;
        }
        test.grading.join(actor, "STALE");
        return hasThrown || actor.hasThrown ? "ERROR" : "TERMINATED";
    }

    private ActorThread threadOf(Method actor) {
        ActorThread thread = new ActorThread(actor.getName(), test.isAboutTermination);
        thread.call = callOf(actor, thread);
        return thread;
    }

    private Call callOf(Method method, Thread actor) {
        List<Object> arguments = new ArrayList<>();
        if (!Modifier.isStatic(method.getModifiers())) {
            arguments.add(receiver);
        }
        for (Class<?> parameter : method.getParameterTypes()) {
            arguments.add(parameter == test.state ? state : parameter == test.result ? result : actor);
        }
        return new Call(method, arguments.toArray());
    }

    private Object construct(Class<?> type) throws Throwable {
        try {
            Constructor<?> constructor = type.getDeclaredConstructor();
            constructor.setAccessible(true);
            return constructor.newInstance();
        } catch (InvocationTargetException thrown) {
            throw thrown.getCause();
        } catch (NoSuchMethodException | InstantiationException unfit) {
            test.require(false, type.getName() + " is abstract, or has no constructor without parameters");
            throw unfit;
        }
    }
}
