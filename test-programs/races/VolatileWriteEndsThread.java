// expect: verified
// release: 9
// options: --strategy dfs
// races: VolatileWriteEndsThread.value
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;

/** The volatile side of the race is the last thing that its thread does. */
public class VolatileWriteEndsThread {
    int value;

    public static void main(String[] args) throws Exception {
        VarHandle handle = MethodHandles.lookup().findVarHandle(VolatileWriteEndsThread.class, "value", int.class);
        VolatileWriteEndsThread shared = new VolatileWriteEndsThread();
        Thread writer = new Thread(() -> handle.setVolatile(shared, 1));
        writer.start();
        int seen = shared.value;
        writer.join();
        assert seen <= 1;
    }
}
