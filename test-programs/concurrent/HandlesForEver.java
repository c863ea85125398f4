// expect: verified
// release: 11
// Threads that make and call method handles without end have finitely many states.
import static java.lang.invoke.MethodType.methodType;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;

public class HandlesForEver {
    private static volatile boolean flag;

    private static void flipForEver() {
        try {
            MethodHandles.Lookup lookup = MethodHandles.lookup();
            MethodHandle isSet = lookup.findStaticGetter(HandlesForEver.class, "flag", boolean.class);
            MethodHandle set = lookup.findStaticSetter(HandlesForEver.class, "flag", boolean.class);
            while (true) {
                MethodHandle flip = MethodHandles.guardWithTest(
                        isSet, MethodHandles.insertArguments(set, 0, false), MethodHandles.insertArguments(set, 0, true));
                assert flip.asType(methodType(Object.class)).invoke() == null;
            }
        } catch (Throwable e) {
            throw new AssertionError(e);
        }
    }

    public static void main(String[] args) {
        new Thread(HandlesForEver::flipForEver).start();
        flipForEver();
    }
}
