// expect: same-as-java
// release: 17
// Reflective calls, field accesses and array accesses convert their values, and refuse what does not fit.
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;

public class ReflectiveAccess {
    interface Action {
        void run() throws Exception;
    }

    abstract static class Base {
        static final Object CONSTANT = "constant";
        final short fixed = Short.parseShort("-2");
        long wide;
        String text;

        abstract byte narrow();

        static double sum(long a, float b, double c) {
            return a + b + c;
        }
    }

    static class Derived extends Base {
        Derived(boolean fails) {
            if (fails) throw new IllegalStateException("refused");
        }

        @Override
        byte narrow() {
            return -7;
        }
    }

    static class Broken {
        static int value = 1 / Integer.parseInt("0");

        static void touch() {}
    }

    record Point(int x) {}

    static void show(Callable<?> action) {
        try {
            System.out.println(action.call());
        } catch (Exception | LinkageError e) {
            boolean hasStableText = !(e instanceof NullPointerException || e instanceof LinkageError);
            System.out.println(hasStableText ? e + " from " + e.getCause() : e.getClass());
        }
    }

    static void tryTo(Action action) {
        show(() -> {
            action.run();
            return "done";
        });
    }

    public static void main(String[] args) throws Exception {
        Derived target = new Derived(false);
        Method sum = Base.class.getDeclaredMethod("sum", long.class, float.class, double.class);
        Method narrow = Base.class.getDeclaredMethod("narrow");
        show(() -> sum.invoke(null, 'a', -3L, 0.5f));
        show(() -> sum.invoke(null, 1.0, 1, 1));
        show(() -> sum.invoke(null, 1, 2));
        show(() -> narrow.invoke(target));
        show(() -> narrow.invoke("text"));
        show(() -> narrow.invoke(null));
        show(() -> Broken.class.getDeclaredMethod("touch").invoke(null));
        show(() -> Broken.class.getDeclaredMethod("touch").invoke(null));
        show(() -> MethodHandles.class.getMethod("lookup").invoke(null));
        show(() -> Derived.class.getDeclaredConstructor(boolean.class).newInstance(true));
        show(() -> Base.class.getDeclaredConstructor().newInstance());
        show(() -> TimeUnit.class.getMethod("valueOf", String.class).invoke(null, "DAYS"));

        Field wide = Base.class.getDeclaredField("wide"), fixed = Base.class.getDeclaredField("fixed");
        Field text = Base.class.getDeclaredField("text"), constant = Base.class.getDeclaredField("CONSTANT");
        tryTo(() -> wide.setByte(target, (byte) -1));
        show(() -> wide.get(target) + " " + wide.getFloat(target));
        show(() -> wide.getInt(target));
        show(() -> wide.get("text"));
        show(() -> wide.get(null));
        tryTo(() -> wide.setDouble(target, 1.5));
        tryTo(() -> wide.set(target, null));
        tryTo(() -> text.set(target, 1));
        tryTo(() -> text.set("text", "value"));
        tryTo(() -> fixed.setShort(target, (short) 1));
        fixed.setAccessible(true);
        tryTo(() -> fixed.set(target, (byte) -9));
        show(() -> fixed.getInt(target));
        constant.setAccessible(true);
        tryTo(() -> constant.set(null, "other"));
        Field x = Point.class.getDeclaredField("x");
        x.setAccessible(true);
        tryTo(() -> x.set(new Point(1), 2));

        short[] shorts = {-1, 2};
        show(() -> Array.get(shorts, 0) + " " + Array.getDouble(shorts, 0));
        show(() -> Array.getChar(shorts, 0));
        show(() -> Array.get(shorts, 2));
        show(() -> Array.getLength("text"));
        show(() -> Array.getInt(new Integer[] {1}, 0));
        tryTo(() -> Array.set(shorts, 1, (byte) -5));
        tryTo(() -> Array.setInt(shorts, 1, 5));
        tryTo(() -> Array.set(shorts, 1, null));
        tryTo(() -> Array.set(new String[1], 0, 1));
        show(() -> Arrays.toString(shorts) + Arrays.deepToString((Object[]) Array.newInstance(int[].class, 2, 1)));
        show(() -> Array.newInstance(void.class, 1));
        show(() -> Array.newInstance(int.class, -1));
    }
}
