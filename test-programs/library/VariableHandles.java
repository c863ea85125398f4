// expect: same-as-java
// release: 17
// Variable handles convert their arguments and results, and refuse what does not fit.
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.concurrent.Callable;

public class VariableHandles {
    static class Late {
        static int value = 7;
    }

    private final int fixed = 3;
    private boolean flag;
    private byte small = -2;
    private char letter = 'a';
    private long wide;
    private float real = Float.NaN;
    private double precise = -0.0;
    private CharSequence text = "text";
    private Object any = 5;

    static VarHandle field(String name, Class<?> type) throws Exception {
        return MethodHandles.lookup().findVarHandle(VariableHandles.class, name, type);
    }

    static void show(String label, Callable<Object> access) {
        try {
            System.out.println(label + ": " + access.call());
        } catch (Exception e) {
            System.out.println(label + ": " + e.getClass().getName());
        }
    }

    public static void main(String[] args) throws Exception {
        VariableHandles it = new VariableHandles();
        VarHandle wide = field("wide", long.class);
        VarHandle text = field("text", CharSequence.class);
        show("xor", () -> (boolean) field("flag", boolean.class).getAndBitwiseXor(it, true) + " " + it.flag);
        show("wrap", () -> (byte) field("small", byte.class).getAndAdd(it, (byte) -127) + " " + it.small);
        show("char", () -> (int) field("letter", char.class).compareAndExchange(it, 'a', '\uffff') + " " + +it.letter);
        show("NaN", () -> field("real", float.class).compareAndSet(it, Float.NaN, 1.5f));
        show("add", () -> (float) field("real", float.class).getAndAddRelease(it, 2) + " " + it.real);
        show("zero", () -> field("precise", double.class).compareAndSet(it, 0.0, 1.0));
        show("widen", () -> wide.compareAndSet(it, 0, 'b') + " " + (double) wide.getOpaque(it));
        show("unbox", () -> wide.getAndAdd(it, (Object) 2) + " " + it.wide);
        show("narrow", () -> (int) wide.get(it));
        show("bad box", () -> wide.getAndSet(it, (Object) 2.5));
        show("null box", () -> wide.getAndSet(it, (Long) null));
        show("arity", () -> wide.get(it, 1));
        show("null", () -> (long) wide.get((VariableHandles) null));
        show("receiver", () -> (long) wide.get("other"));
        show("value", () -> text.getAndSet(it, new Object()));
        show("result", () -> (StringBuilder) text.getAndSet(it, "changed"));
        show("after", () -> (String) text.getAcquire(it));
        show("box", () -> (int) field("any", Object.class).getAndSet(it, 6) + " " + it.any);
        show("final", () -> field("fixed", int.class).getAndSet(it, it.fixed));
        show("no sum", () -> text.getAndAdd(it, "more"));
        show("exact", () -> (long) wide.withInvokeExactBehavior().get(it));
        show("inexact", () -> wide.withInvokeExactBehavior().get(it));
        show("handle", () -> wide.toMethodHandle(VarHandle.AccessMode.GET_AND_ADD).type() + " " + wide.varType());
        VarHandle late = MethodHandles.lookup().findStaticVarHandle(Late.class, "value", int.class);
        show("static", () -> (int) late.getAndBitwiseAnd(5) + " " + Late.value);

        VarHandle objects = MethodHandles.arrayElementVarHandle(Object[].class);
        VarHandle shorts = MethodHandles.arrayElementVarHandle(short[].class);
        String[] strings = {"a"};
        show("element", () -> objects.compareAndSet(strings, 0, "a", null) + " " + strings[0]);
        show("store", () -> objects.getAndSet(strings, 0, new Object()));
        show("expected", () -> objects.compareAndSet(strings, 0, new Object(), "b"));
        show("bounds", () -> objects.get(strings, -1));
        show("short", () -> shorts.compareAndSet(new short[] {0, -1}, 1, (short) -1, (short) 1));
        show("kind", () -> (short) shorts.get((Object) new char[1], 0));
        VarHandle view = MethodHandles.byteBufferViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
        ByteBuffer buffer = ByteBuffer.allocate(12);
        view.set(buffer, 3, 0x0102);
        show("view", () -> buffer.get(4) + " " + view.get(buffer, 2));
        show("view bounds", () -> view.get(buffer, 5));
    }
}
