package gov.nasa.jpf.vm;

import java.lang.reflect.Array;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Lets a program that was written for Java PathFinder compile and run unchanged. New code is better
 * served by {@link heddle.Verify}.
 *
 * <p>The methods that are declared {@code native} have no counterpart, and end a check as {@code
 * unsupported}. On an ordinary JVM the choices are random.
 */
public class Verify {
    public static final int NO_VALUE = -1;

    public static final int SEVERE = 1;
    public static final int WARNING = 2;
    public static final int INFO = 3;
    public static final int FINE = 4;
    public static final int FINER = 5;
    public static final int FINEST = 6;

    // Choices.

    public static boolean getBoolean() {
        return heddle.Verify.anyBoolean();
    }

    public static boolean getBoolean(boolean falseFirst) {
        return oneOf(new Boolean[] {!falseFirst, falseFirst}, false);
    }

    public static boolean randomBool() {
        return getBoolean();
    }

    /** The bounds are included, and may come in either order. */
    public static int getInt(int min, int max) {
        return heddle.Verify.anyInt(Math.min(min, max), Math.max(min, max));
    }

    /** From zero to {@code max}, which is included. */
    public static int random(int max) {
        return getInt(0, max);
    }

    public static int breakTransition(String reason, int min, int max) {
        return getInt(min, max);
    }

    public static int getIntFromList(int... values) {
        return oneOf(boxed(values, new Integer[values.length]), 0);
    }

    public static long getLongFromList(long... values) {
        return oneOf(boxed(values, new Long[values.length]), 0L);
    }

    public static float getFloatFromList(float... values) {
        return oneOf(boxed(values, new Float[values.length]), 0f);
    }

    public static double getDoubleFromList(double... values) {
        return oneOf(boxed(values, new Double[values.length]), 0d);
    }

    @SuppressWarnings("unchecked")
    private static <T> T[] boxed(Object primitives, T[] boxes) {
        for (int i = 0; i < boxes.length; i++) {
            boxes[i] = (T) Array.get(primitives, i);
        }
        return boxes;
    }

    private static <T> T oneOf(T[] values, T ifEmpty) {
        return values.length == 0 ? ifEmpty : heddle.Verify.anyOf(values);
    }

    // Steering the search.

    public static void ignoreIf(boolean condition) {
        heddle.Verify.assume(!condition);
    }

    public static void interesting(boolean condition) {
        heddle.Verify.interesting(condition);
    }

    public static void boring(boolean condition) {
        heddle.Verify.boring(condition);
    }

    /** Executions with a lower value are continued first. */
    public static void setHeuristicSearchValue(int value) {
        heddle.Verify.priority(-Math.max(value, -Integer.MAX_VALUE));
    }

    public static void resetHeuristicSearchValue() {
        heddle.Verify.priority(0);
    }

    // Heddle takes the place of these.

    public static void beginAtomic() {}

    public static void endAtomic() {}

    public static void terminateSearch() {}

    public static boolean isRunningInJPF() {
        return false;
    }

    public static int getCounter(int id) {
        return Counters.VALUES.getOrDefault(id, 0);
    }

    public static int incrementCounter(int id) {
        return id < 0 ? 0 : Counters.VALUES.merge(id, 1, Integer::sum);
    }

    public static void setCounter(int id, int value) {
        if (id >= 0) {
            Counters.VALUES.put(id, value);
        }
    }

    /** Only an ordinary JVM loads this. */
    private static final class Counters {
        static final Map<Integer, Integer> VALUES = new ConcurrentHashMap<>();
    }

    // Conveniences.

    public static void resetCounter(int id) {
        setCounter(id, 0);
    }

    public static boolean vmIsMatchingStates() {
        return isRunningInJPF();
    }

    /** A replay must do what the search did. */
    public static boolean isTraceReplay() {
        return false;
    }

    public static long currentTimeMillis() {
        return System.currentTimeMillis();
    }

    public static void assertTrue(boolean condition) {
        assertTrue("Verify.assertTrue failed", condition);
    }

    public static void assertTrue(String message, boolean condition) {
        if (!condition) {
            throw new AssertionError(message);
        }
    }

    public static void print(String text) {
        System.out.print(text);
    }

    public static void print(String... texts) {
        print(String.join("", texts));
    }

    public static void print(String label, int value) {
        print(label + " : " + value);
    }

    public static void print(String label, boolean value) {
        print(label + " : " + value);
    }

    public static void println() {
        System.out.println();
    }

    public static void println(String text) {
        System.out.println(text);
    }

    public static void threadPrint(String text) {
        print(Thread.currentThread().getName() + ": " + text);
    }

    public static void threadPrintln(String text) {
        threadPrint(text + System.lineSeparator());
    }

    public static void storeTraceIf(boolean condition, String file, String comment) {
        if (condition) {
            storeTrace(file, comment);
        }
    }

    public static void storeTraceAndTerminate(String file, String comment) {
        storeTraceAndTerminateIf(true, file, comment);
    }

    public static void storeTraceAndTerminateIf(boolean condition, String file, String comment) {
        storeTraceIf(condition, file, comment);
    }

    // These serve JPF's own reports and reductions, and change nothing that a program can do.

    public static void addComment(String comment) {}

    public static void atLabel(String label) {}

    public static void atLabel(int label) {}

    public static void breakTransition(String reason) {}

    public static void busyWait(long duration) {}

    public static void freezeSharedness(Object object, boolean isFrozen) {}

    public static void instrumentPoint(String label) {}

    public static void instrumentPointDeep(String label) {}

    public static void instrumentPointDeepRecur(String label, int depth) {}

    public static void log(String logger, int level, String message) {}

    public static void log(String logger, int level, String message, String argument) {}

    public static void log(String logger, int level, String format, Object... arguments) {}

    public static void printPathOutput(String message) {}

    public static void printPathOutput(boolean condition, String message) {}

    public static void setShared(Object object, boolean isShared) {}

    // The rest are here so that a source compiles.

    public static native int getInt(String key);

    public static native double getDouble(String key);

    public static native Object getObject(String key);

    public static native Object randomObject(String type);

    public static native String getProperty(String key);

    public static native void setProperties(String... settings);

    public static native int getValue(String key);

    public static native void putValue(String key, int value);

    public static native boolean getBitInBitSet(int id, int bit);

    public static native void setBitInBitSet(int id, int bit, boolean value);

    public static native int getHeuristicSearchValue();

    public static native boolean isCalledFromClass(String name);

    public static native boolean isShared(Object object);

    public static native void storeTrace(String file, String comment);

    public static native <T> T createFromJSON(Class<T> type, String json);

    public static native <T> T readObjectFromFile(Class<T> type, String file);

    public static native void writeObjectToFile(Object object, String file);

    public static native boolean getBitFlip(boolean value);

    public static native long getBitFlip(long value, int flips, int width);

    public static native byte getBitFlip(byte value, int flips);

    public static native char getBitFlip(char value, int flips);

    public static native short getBitFlip(short value, int flips);

    public static native int getBitFlip(int value, int flips);

    public static native long getBitFlip(long value, int flips);

    public static native float getBitFlip(float value, int flips);

    public static native double getBitFlip(double value, int flips);

    public static native int getObjectAttribute(Object object);

    public static native int[] getObjectAttributes(Object object);

    public static native void setObjectAttribute(Object object, int value);

    public static native void addObjectAttribute(Object object, int value);

    public static native int getFieldAttribute(Object object, String field);

    public static native int[] getFieldAttributes(Object object, String field);

    public static native void setFieldAttribute(Object object, String field, int value);

    public static native void addFieldAttribute(Object object, String field, int value);

    public static native int getElementAttribute(Object array, int index);

    public static native int[] getElementAttributes(Object array, int index);

    public static native void setElementAttribute(Object array, int index, int value);

    public static native void addElementAttribute(Object array, int index, int value);

    public static native int getLocalAttribute(String variable);

    public static native int[] getLocalAttributes(String variable);

    public static native void setLocalAttribute(String variable, int value);

    public static native void addLocalAttribute(String variable, int value);
}
