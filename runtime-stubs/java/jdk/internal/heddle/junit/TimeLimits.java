package jdk.internal.heddle.junit;

import java.lang.reflect.InvocationTargetException;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;

/**
 * Stands in for JUnit's time limits. What a limit guards runs on the thread that JUnit would give
 * it, but to its end, and fails there if too much virtual time has passed. Only a limit whose
 * failure the test may catch ends the wait for that thread.
 */
final class TimeLimits {
    private static final String TIMED_OUT = "org.junit.runners.model.TestTimedOutException";
    private static final String JUPITER_THREAD = "junit-timeout-thread-1";
    private static final int TESTNG_SUCCESS = 1;

    private TimeLimits() {}

    /** {@code message} is null, a string or a supplier of one. */
    static Object assertTimeout(Duration limit, Object body, Object message, boolean mayBeCaught) throws Throwable {
        Guarded guarded = Guarded.of(body);
        begin(nanos(limit), true, mayBeCaught);
        guarded.call();
        long elapsed = end();
        Object result = guarded.result();
        if (exceeds(elapsed, nanos(limit))) {
            long millis = limit.toMillis();
            long excess = Math.max(1, TimeUnit.NANOSECONDS.toMillis(elapsed) - millis);
            throw failedAssertion(message, "execution exceeded timeout of " + millis + " ms by " + excess + " ms");
        }
        return result;
    }

    static Object assertTimeoutPreemptively(Duration limit, Object body, Object message, boolean mayBeCaught)
            throws Throwable {
        Guarded guarded = Guarded.of(body);
        Thread thread = new Thread(guarded, JUPITER_THREAD);
        if (mayBeCaught ? endsOrIsStopped(thread, nanos(limit)) : endsInTime(thread, nanos(limit), true)) {
            return guarded.result();
        }
        throw failedAssertion(message, "execution timed out after " + limit.toMillis() + " ms");
    }

    /** Jupiter's {@code @Timeout}. */
    static Object proceed(
            Object invocation, long amount, TimeUnit unit, Object limit, Supplier<?> name, boolean hasOwnThread)
            throws Throwable {
        Guarded guarded = new Guarded(invocation, "proceed", true);
        long nanos = unit.toNanos(amount);
        boolean isInTime;
        if (hasOwnThread) {
            isInTime = endsInTime(new Thread(guarded, JUPITER_THREAD), nanos, false);
        } else {
            begin(nanos, false, false);
            guarded.call();
            isInTime = !exceeds(end(), nanos);
        }
        if (isInTime) {
            return guarded.result();
        }
        throw new TimeoutException(name.get() + " timed out after " + limit);
    }

    /** JUnit 4's {@code FailOnTimeout}. Old versions have no unit, and zero is no limit. */
    static void evaluate(Object statement, long amount, TimeUnit givenUnit) throws Throwable {
        TimeUnit unit = givenUnit == null ? TimeUnit.MILLISECONDS : givenUnit;
        Guarded guarded = new Guarded(statement, "evaluate", false);
        Thread thread = new Thread(guarded, "Time-limited test");
        thread.setDaemon(true);
        if (endsInTime(thread, amount == 0 ? Long.MAX_VALUE : unit.toNanos(amount), false)) {
            guarded.result();
            return;
        }
        Class<?> type = Foreign.find(TIMED_OUT);
        throw type == null
                ? new Exception("test timed out after " + amount + " milliseconds")
                : (Exception) type.getConstructor(long.class, TimeUnit.class).newInstance(amount, unit);
    }

    /** TestNG's {@code timeOut}. It is called from TestNG's own handling of what a method throws. */
    static boolean invoke(Object method, Object instance, Object arguments, Object result, Object hook, boolean hasOwnThread)
            throws Exception {
        String moved = "org.testng.internal.invokers.InvokeMethodRunnable";
        Class<?> type = Foreign.load(Foreign.has(moved) ? moved : moved.replace(".invokers", ""));
        Object body = Foreign.construct(type, method, instance, arguments, hook, result);
        boolean isCallable = body instanceof Callable;
        Guarded guarded = new Guarded(body, isCallable ? "call" : "run", isCallable);
        long millis = limitOf(method);
        String name = "TestNG-method=" + Foreign.call(method, "getMethodName") + "-1";
        if (!endsInTime(guarded, hasOwnThread ? name : null, TimeUnit.MILLISECONDS.toNanos(millis))) {
            String message = "Method " + method + " didn't finish within the time-out " + millis;
            Class<?> timedOut = Foreign.load("org.testng.internal.thread.ThreadTimeoutException");
            throw new InvocationTargetException((Throwable) Foreign.construct(timedOut, message));
        }
        if (guarded.failure != null) {
            throw new InvocationTargetException(guarded.failure.getCause());
        }
        Foreign.tell(result, "setStatus", TESTNG_SUCCESS);
        return !Boolean.FALSE.equals(guarded.result);
    }

    /** In milliseconds, for one of TestNG's methods. */
    private static native long limitOf(Object method);

    /** Without the name of a thread, the call is made on this one. */
    private static boolean endsInTime(Guarded guarded, String thread, long nanos) throws InterruptedException {
        if (thread != null) {
            return endsInTime(new Thread(guarded, thread), nanos, false);
        }
        begin(nanos, false, false);
        guarded.call();
        return !exceeds(end(), nanos);
    }

    private static boolean endsInTime(Thread thread, long nanos, boolean isAssertion) throws InterruptedException {
        long elapsed;
        begin(nanos, isAssertion, false);
        try {
            thread.start();
            thread.join();
        } finally {
            elapsed = end();
        }
        return !exceeds(elapsed, nanos);
    }

    private static boolean endsOrIsStopped(Thread thread, long nanos) throws InterruptedException {
        thread.start();
        if (outlasts(thread, nanos)) {
            thread.interrupt();
            return false;
        }
        thread.join();
        return true;
    }

    /** A wait takes a little more than its length. */
    private static boolean exceeds(long elapsed, long limit) {
        return elapsed > 0 && elapsed >= limit;
    }

    private static long nanos(Duration duration) {
        return TimeUnit.NANOSECONDS.convert(duration);
    }

    private static AssertionError failedAssertion(Object message, String reason) {
        Object text = message instanceof Supplier<?> supplier ? supplier.get() : message;
        String prefix = text == null || text.toString().isBlank() ? "" : text + " ==> ";
        return (AssertionError) Foreign.construct(Foreign.load("org.opentest4j.AssertionFailedError"), prefix + reason);
    }

    private static native void begin(long nanos, boolean isAssertion, boolean mayBeCaught);

    /** Returns the nanoseconds since the matching {@link #begin}. */
    private static native long end();

    /** Waits for a thread to end. An interrupt ends the wait too, and stays set. */
    private static native boolean outlasts(Thread thread, long nanos);

    /** The call that a limit guards, and what has come of it. */
    private static final class Guarded implements Runnable {
        private final Object target;
        private final String method;
        private final boolean hasResult;
        private Object result;
        private Throwable failure;

        Guarded(Object target, String method, boolean hasResult) {
            this.target = target;
            this.method = method;
            this.hasResult = hasResult;
        }

        /** For an {@code Executable} or a {@code ThrowingSupplier}. */
        static Guarded of(Object body) {
            boolean isSupplier = !Foreign.hasMethod(body, "execute");
            return new Guarded(body, isSupplier ? "get" : "execute", isSupplier);
        }

        /** Makes the {@link #call}, with JUnit's code between two of the user's methods atomic. */
        @Override
        public void run() {
            callInRegions();
        }

        void call() {
            try {
                if (hasResult) {
                    result = Foreign.call(target, method);
                } else {
                    Foreign.tell(target, method);
                }
            } catch (Throwable thrown) {
                failure = thrown;
            }
        }

        Object result() throws Throwable {
            if (failure != null) {
                throw failure;
            }
            return result;
        }

        private native void callInRegions();
    }
}
