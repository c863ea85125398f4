// expect: verified
// options: --outcomes
// outcome: 1
// outcome: 2
// The waiter can go on between two plain writes.
import heddle.Verify;

public class AwaitSeesAPassingValue {
    static int phase;

    public static void main(String[] args) {
        new Thread(() -> {
            phase = 1;
            phase = 2;
        }).start();
        int[] seen = {0};
        Verify.atomic(() -> {
            Verify.await(() -> phase != 0);
            seen[0] = phase;
        });
        System.out.println(seen[0]);
    }
}
