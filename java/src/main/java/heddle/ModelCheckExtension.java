package heddle;

import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ExtensionContext.Namespace;
import org.junit.jupiter.api.extension.InvocationInterceptor;
import org.junit.jupiter.api.extension.ReflectiveInvocationContext;

/**
 * Reports Heddle's verdict in place of running a test, which could hang in the very deadlock that is
 * sought. Inside Heddle's own VM, the test simply runs.
 */
final class ModelCheckExtension implements InvocationInterceptor {
    private static final boolean IS_IN_HEDDLE = "Heddle".equals(System.getProperty("java.vm.vendor"));

    @Override
    public void interceptBeforeEachMethod(
            Invocation<Void> invocation, ReflectiveInvocationContext<Method> call, ExtensionContext context)
            throws Throwable {
        proceedOnlyInHeddle(invocation);
    }

    @Override
    public void interceptAfterEachMethod(
            Invocation<Void> invocation, ReflectiveInvocationContext<Method> call, ExtensionContext context)
            throws Throwable {
        proceedOnlyInHeddle(invocation);
    }

    @Override
    public void interceptTestMethod(
            Invocation<Void> invocation, ReflectiveInvocationContext<Method> call, ExtensionContext context)
            throws Throwable {
        proceedOnlyInHeddle(invocation);
        if (!IS_IN_HEDDLE) {
            Result.reportAll(ofThisInvocation(HeddleProcess.check(context), context), context);
        }
    }

    /** One run of Heddle checks all invocations of the method. */
    @Override
    public void interceptTestTemplateMethod(
            Invocation<Void> invocation, ReflectiveInvocationContext<Method> call, ExtensionContext context)
            throws Throwable {
        proceedOnlyInHeddle(invocation);
        if (!IS_IN_HEDDLE) {
            ExtensionContext method = context.getParent().orElse(context);
            Result[] results = method.getStore(Namespace.create(ModelCheckExtension.class))
                    .getOrComputeIfAbsent(method.getUniqueId(), id -> HeddleProcess.check(method), Result[].class);
            Result.reportAll(ofThisInvocation(results, context), context);
        }
    }

    /** The factory could not run without its set-up, so each result of Heddle's becomes a test. */
    @Override
    @SuppressWarnings("unchecked") // JUnit takes any stream of tests, whatever the factory declares.
    public <T> T interceptTestFactoryMethod(
            Invocation<T> invocation, ReflectiveInvocationContext<Method> call, ExtensionContext context)
            throws Throwable {
        T own = proceedOnlyInHeddle(invocation);
        if (IS_IN_HEDDLE) {
            return own;
        }
        return (T) Arrays.stream(HeddleProcess.check(context))
                .map(result -> DynamicTest.dynamicTest(result.target(), () -> result.report(context)));
    }

    private static <T> T proceedOnlyInHeddle(Invocation<T> invocation) throws Throwable {
        if (IS_IN_HEDDLE) {
            return invocation.proceed();
        }
        invocation.skip();
        return null;
    }

    /** If none has the numbers of this invocation, as for a repeated test, then all speak for it. */
    private static List<Result> ofThisInvocation(Result[] results, ExtensionContext context) {
        StringBuilder numbers = new StringBuilder();
        Matcher number = Pattern.compile(":#(\\d+)]").matcher(context.getUniqueId());
        while (number.find()) {
            numbers.append('[').append(number.group(1)).append(']');
        }
        List<Result> own = Arrays.stream(results)
                .filter(result -> result.target().endsWith(numbers.toString()))
                .collect(Collectors.toList());
        return own.isEmpty() ? Arrays.asList(results) : own;
    }
}
