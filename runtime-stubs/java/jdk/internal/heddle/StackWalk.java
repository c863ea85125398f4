package jdk.internal.heddle;

import java.lang.StackWalker.Option;
import java.lang.StackWalker.StackFrame;
import java.lang.invoke.MethodType;
import java.util.Objects;
import java.util.Spliterator;
import java.util.Spliterators;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;

/** One walk of a {@link StackWalker}, over a copy of the stack. */
final class StackWalk extends Spliterators.AbstractSpliterator<StackFrame> {
    /** Null once the walk has ended. */
    private Frame[] frames;
    private int next;

    private StackWalk(StackWalker walker) {
        super(Long.MAX_VALUE, Spliterator.ORDERED | Spliterator.IMMUTABLE);
        boolean showsReflection = hasOption(walker, Option.SHOW_REFLECT_FRAMES);
        frames = snapshot(walker, showsReflection, hasOption(walker, Option.SHOW_HIDDEN_FRAMES));
    }

    static <T> T walk(StackWalker walker, Function<? super Stream<StackFrame>, ? extends T> function) {
        Objects.requireNonNull(function);
        StackWalk walk = new StackWalk(walker);
        try {
            return function.apply(StreamSupport.stream(walk, false));
        } finally {
            walk.frames = null;
        }
    }

    static void forEach(StackWalker walker, Consumer<? super StackFrame> action) {
        Objects.requireNonNull(action);
        new StackWalk(walker).forEachRemaining(action);
    }

    @Override
    public boolean tryAdvance(Consumer<? super StackFrame> action) {
        if (frames == null) {
            throw new IllegalStateException("This stack stream has been closed.");
        }
        if (next == frames.length) {
            return false;
        }
        action.accept(frames[next++]);
        return true;
    }

    @Override
    public Spliterator<StackFrame> trySplit() {
        return null;
    }

    /** A native sets the fields. */
    static final class Frame implements StackFrame {
        private StackWalker walker;
        private Class<?> type;
        private Object place;
        private int bytecodeIndex;

        private Frame() {}

        @Override
        public String getClassName() {
            return type.getName();
        }

        @Override
        public Class<?> getDeclaringClass() {
            if (!hasOption(walker, Option.RETAIN_CLASS_REFERENCE)) {
                throw new UnsupportedOperationException("No access to RETAIN_CLASS_REFERENCE");
            }
            return type;
        }

        @Override
        public String getMethodName() {
            return element().getMethodName();
        }

        @Override
        public MethodType getMethodType() {
            ClassLoader loader = getDeclaringClass().getClassLoader();
            return MethodType.fromMethodDescriptorString(getDescriptor(), loader);
        }

        @Override
        public String getDescriptor() {
            requireMethodInfo();
            return descriptor(place);
        }

        @Override
        public int getByteCodeIndex() {
            requireMethodInfo();
            return bytecodeIndex;
        }

        @Override
        public String getFileName() {
            return element().getFileName();
        }

        @Override
        public int getLineNumber() {
            return element().getLineNumber();
        }

        @Override
        public boolean isNativeMethod() {
            return element().isNativeMethod();
        }

        @Override
        public StackTraceElement toStackTraceElement() {
            StackTraceElement element = element();
            computeFormat(element);
            return element;
        }

        @Override
        public String toString() {
            return dropsMethodInfo() ? getClassName() : toStackTraceElement().toString();
        }

        private StackTraceElement element() {
            requireMethodInfo();
            return newElement(place);
        }

        private void requireMethodInfo() {
            if (dropsMethodInfo()) {
                throw new UnsupportedOperationException();
            }
        }

        /** The option exists since JDK 22. */
        private boolean dropsMethodInfo() {
            for (Option option : Option.values()) {
                if (option.name().equals("DROP_METHOD_INFO")) {
                    return hasOption(walker, option);
                }
            }
            return false;
        }
    }

    private static native Frame[] snapshot(StackWalker walker, boolean showsReflection, boolean showsHidden);

    private static native boolean hasOption(StackWalker walker, Option option);

    private static native StackTraceElement newElement(Object place);

    private static native void computeFormat(StackTraceElement element);

    private static native String descriptor(Object place);
}
