// expect: verified
// The field is plain, yet no read after the wait is staler than the condition's. Reflection does not
// trip over the annotation.

import heddle.Atomic;
import heddle.Verify;

public class ConditionStillHolds {
    static boolean isOpen;

    @Atomic
    static void enter() {
        Verify.await(() -> isOpen);
        assert isOpen;
    }

    public static void main(String[] args) throws NoSuchMethodException {
        assert ConditionStillHolds.class.getDeclaredMethod("enter").getAnnotations().length == 0;
        new Thread(() -> isOpen = true).start();
        enter();
    }
}
