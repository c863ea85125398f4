// expect: same-as-java
// release: 8
// Lambdas have the identity, conversions, markers, bridges and serial form that the JDK gives them.
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.IntToDoubleFunction;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;

public class MethodReferences {
    interface Marker {}

    interface Loose {
        Object get();
    }

    interface Tight {
        String get();
    }

    interface Both extends Loose, Tight {}

    interface Announced {
        boolean SEEN = announce();

        void run();

        default String name() {
            return "announced";
        }
    }

    interface Kept<A, B> extends Function<A, B>, Serializable {}

    static class Plain implements Announced {
        @Override
        public void run() {}
    }

    static boolean announce() {
        System.out.println("interface initialised");
        return true;
    }

    static long twice(long value) {
        return 2 * value;
    }

    static Supplier<String> constant() {
        return () -> "constant";
    }

    @SuppressWarnings("unchecked")
    static <A, B> Kept<A, B> copy(Kept<A, B> function) throws Exception {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
            out.writeObject(function);
        }
        return (Kept<A, B>) new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject();
    }

    @SuppressWarnings("unchecked")
    public static void main(String[] args) throws Exception {
        Function<String, Integer> first = String::length;
        Function<String, Integer> second = String::length;
        System.out.println((constant() == constant()) + " " + (first == second) + " " + first.getClass().isSynthetic());
        IntToDoubleFunction widened = MethodReferences::twice;
        ToLongFunction<Character> unboxed = MethodReferences::twice;
        Function<Integer, Object> boxed = MethodReferences::twice;
        System.out.println(widened.applyAsDouble(2) + " " + unboxed.applyAsLong('a') + " " + boxed.apply(4));
        Consumer<Long> dropped = MethodReferences::twice;
        dropped.accept(1L);
        IntFunction<List<String>> constructor = ArrayList::new;
        BiFunction<String, String, List<String>> varargs = Arrays::asList;
        Function<int[], Object> cloner = int[]::clone;
        System.out.println(constructor.apply(3) + " " + varargs.apply("a", "b") + cloner.apply(new int[1]).getClass());
        try {
            ((Function<Object, Integer>) (Object) first).apply(1);
        } catch (ClassCastException e) {
            System.out.println("checked against the type arguments");
        }
        Both both = (Both & Marker) () -> "both";
        System.out.println(((Loose) both).get() + " " + ((Tight) both).get() + " " + (both instanceof Marker));
        Announced announced = () -> {};
        System.out.println("made " + announced.name());

        long captured = args.length + 40L;
        System.out.println(MethodReferences.<Integer, Long>copy(added -> captured + added).apply(2));
        System.out.println(MethodReferences.<String, Integer>copy(CharSequence::length).apply("four"));
        System.out.println(MethodReferences.<String, StringBuilder>copy(StringBuilder::new).apply("new"));
        System.out.println(MethodReferences.<Plain, String>copy(Announced::name).apply(new Plain()));
    }
}
