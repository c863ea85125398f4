// expect: same-as-java
// release: 8
// A native method that throws has a frame of its own, unless a null receiver kept it from running.
import java.io.FileInputStream;
import java.lang.reflect.Array;

public class NativeFrames {
    interface Action {
        void run() throws Exception;
    }

    static void show(Action action) {
        try {
            action.run();
        } catch (Exception | OutOfMemoryError e) {
            StackTraceElement top = e.getStackTrace()[0];
            System.out.println(e.getClass().getName() + " " + top + " " + top.getLineNumber());
        }
    }

    public static void main(String[] args) {
        Object nothing = null;
        show(() -> System.arraycopy(args, 0, args, 1, 1));
        show(() -> args.notify());
        show(() -> nothing.notify());
        show(() -> new NativeFrames().clone());
        show(() -> Array.get(args, 1));
        show(() -> new FileInputStream("no/such/file").close());
        show(() -> System.out.println(new long[1 << 20][Integer.MAX_VALUE - 8].length));
    }
}
