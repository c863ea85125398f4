// expect: same-as-java
// release: 11
// Stack traces and StackWalker show the program's frames, and only a null that an instruction meets is explained.
import java.lang.StackWalker.Option;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

public class StackInspection {
    static final StackWalker WALKER = StackWalker.getInstance(Option.RETAIN_CLASS_REFERENCE);

    static class Custom extends RuntimeException {
        private static final long serialVersionUID = 1;

        @Override
        public Throwable fillInStackTrace() {
            return super.fillInStackTrace();
        }
    }

    static class Helper {
        public static void report(int depth) {
            System.out.println(WALKER.getCallerClass());
            WALKER.forEach(frame -> System.out.println(frame + " " + frame.getDescriptor() + " " + frame.getDeclaringClass()));
        }
    }

    static void recurse() {
        recurse();
    }

    static void explain(Runnable action) {
        try {
            action.run();
        } catch (NullPointerException e) {
            System.out.println(e.getMessage());
        }
    }

    static String nothing() {
        return null;
    }

    public static void main(String[] args) throws Exception {
        Runnable lambda = () -> System.out.println(List.of(new Custom().getStackTrace()));
        lambda.run();
        System.out.println(Thread.currentThread().getStackTrace()[1]);
        try {
            Objects.requireNonNull(null, "needed");
        } catch (NullPointerException e) {
            StackTraceElement top = e.getStackTrace()[0];
            System.out.println(top + " " + top.getClassLoaderName() + " " + top.getModuleVersion());
        }
        try {
            recurse();
        } catch (StackOverflowError e) {
            System.out.println(e.getStackTrace().length + " " + e.getStackTrace()[0]);
        }

        Helper.report(0);
        Helper.class.getMethod("report", int.class).invoke(null, 1);
        System.out.println(WALKER.walk(frames -> frames.map(it -> it.getMethodType().toString()).collect(Collectors.toList())).get(0));
        Stream<StackWalker.StackFrame> escaped = WALKER.walk(frames -> frames);
        try {
            escaped.count();
        } catch (IllegalStateException e) {
            System.out.println("the stream has been closed");
        }
        try {
            StackWalker.getInstance().getCallerClass();
        } catch (UnsupportedOperationException e) {
            System.out.println(e.getMessage());
        }

        Function<String, Integer> length = String::length;
        explain(() -> nothing().length());
        explain(() -> length.apply(null));
        explain(() -> String.class.isAssignableFrom(null));
        explain(() -> {
            throw new NullPointerException();
        });
    }
}
