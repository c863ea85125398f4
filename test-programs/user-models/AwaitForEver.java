// expect: deadlock
// message: waits for the condition of a Verify.await
import heddle.Atomic;
import heddle.Verify;

public class AwaitForEver {
    static int permits = 1;

    @Atomic
    static void acquire() {
        Verify.await(() -> permits > 0);
        permits--;
    }

    public static void main(String[] args) {
        new Thread(AwaitForEver::acquire).start();
        acquire();
    }
}
