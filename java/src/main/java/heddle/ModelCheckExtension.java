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
 * sought. Heddle's own VM never loads this class: its {@link ModelCheck} names no extension.
 */
final class ModelCheckExtension implements InvocationInterceptor {
    private static final Namespace RESULTS = Namespace.create(ModelCheckExtension.class);
    private static final Pattern INVOCATION_NUMBER = Pattern.compile(":#(\\d+)]");

    @Override
    public void interceptBeforeEachMethod(
            Invocation<Void> invocation, ReflectiveInvocationContext<Method> call, ExtensionContext context) {
        invocation.skip();
    }

    @Override
    public void interceptAfterEachMethod(
            Invocation<Void> invocation, ReflectiveInvocationContext<Method> call, ExtensionContext context) {
        invocation.skip();
    }

    @Override
    public void interceptTestMethod(
            Invocation<Void> invocation, ReflectiveInvocationContext<Method> call, ExtensionContext context) {
        invocation.skip();
        Result.reportAll(ofThisInvocation(HeddleProcess.check(context), context), context);
    }

    /** One run of Heddle checks all invocations of the method. */
    @Override
    public void interceptTestTemplateMethod(
            Invocation<Void> invocation, ReflectiveInvocationContext<Method> call, ExtensionContext context) {
        invocation.skip();
        ExtensionContext method = context.getParent().orElse(context);
        Result[] results = method.getStore(RESULTS)
                .getOrComputeIfAbsent(method.getUniqueId(), id -> HeddleProcess.check(method), Result[].class);
        Result.reportAll(ofThisInvocation(results, context), context);
    }

    /** The factory could not run without its set-up, so each result of Heddle's becomes a test. */
    @Override
    @SuppressWarnings("unchecked") // JUnit takes any stream of tests, whatever the factory declares.
    public <T> T interceptTestFactoryMethod(
            Invocation<T> invocation, ReflectiveInvocationContext<Method> call, ExtensionContext context) {
        invocation.skip();
        return (T) Arrays.stream(HeddleProcess.check(context))
                .map(result -> DynamicTest.dynamicTest(result.target(), () -> result.report(context)));
    }

    /** If none has the numbers of this invocation, as for a repeated test, then all speak for it. */
    private static List<Result> ofThisInvocation(Result[] results, ExtensionContext context) {
        StringBuilder numbers = new StringBuilder();
        for (Matcher number = INVOCATION_NUMBER.matcher(context.getUniqueId()); number.find(); ) {
            numbers.append('[').append(number.group(1)).append(']');
        }
        List<Result> own = Arrays.stream(results)
                .filter(result -> result.target().endsWith(numbers.toString()))
                .collect(Collectors.toList());
        return own.isEmpty() ? Arrays.asList(results) : own;
    }
}
