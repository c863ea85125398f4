// expect: verified
// The block outlasts a turn, has choices, and nests.
import heddle.Verify;

public class LongAtomic {
    static volatile int level;

    public static void main(String[] args) {
        new Thread(() -> {
            assert level == 0;
        }).start();
        Verify.atomic(() -> {
            level = Verify.anyInt(1, 2);
            Verify.atomic(() -> level += Verify.anyInt(1, 2));
            for (int i = 0; i < 20_000; i++) {
                level++;
            }
            level = 0;
        });
    }
}
