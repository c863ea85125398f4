// expect: deadlock
// release: 8
// A synchronized method takes its monitor when it is called through reflection too.
import java.lang.reflect.Method;

public class ReflectiveLockOrder {
    public synchronized void greet(ReflectiveLockOrder other) throws ReflectiveOperationException {
        ReflectiveLockOrder.class.getMethod("answer").invoke(other);
    }

    public synchronized void answer() {}

    public static void main(String[] args) throws Exception {
        ReflectiveLockOrder left = new ReflectiveLockOrder(), right = new ReflectiveLockOrder();
        Method greet = ReflectiveLockOrder.class.getMethod("greet", ReflectiveLockOrder.class);
        new Thread(() -> {
            try {
                greet.invoke(right, left);
            } catch (ReflectiveOperationException e) {
                throw new AssertionError(e);
            }
        }).start();
        greet.invoke(left, right);
    }
}
