// expect: verified
// release: 11
// races: RacyHandles.plain RacyHandles.viaSetter long[]
// Plain accesses through handles race as those of bytecode do, and ordered ones do not.
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;

public class RacyHandles {
    private int plain;
    private int viaSetter;
    private int ordered;

    public static void main(String[] args) throws Throwable {
        MethodHandles.Lookup lookup = MethodHandles.lookup();
        VarHandle plain = lookup.findVarHandle(RacyHandles.class, "plain", int.class);
        VarHandle ordered = lookup.findVarHandle(RacyHandles.class, "ordered", int.class);
        VarHandle elements = MethodHandles.arrayElementVarHandle(long[].class);
        MethodHandle setter = lookup.findSetter(RacyHandles.class, "viaSetter", int.class);
        RacyHandles shared = new RacyHandles();
        long[] array = new long[1];
        Thread other = new Thread(() -> {
            plain.set(shared, 1);
            ordered.setVolatile(shared, 1);
            elements.set(array, 0, 1);
            shared.viaSetter = 1;
        });
        other.start();
        plain.set(shared, 2);
        ordered.getAndAdd(shared, 2);
        elements.set(array, 0, 2);
        setter.invokeExact(shared, 2);
        other.join();
    }
}
