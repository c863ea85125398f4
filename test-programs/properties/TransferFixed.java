// expect: verified
// races: none
import heddle.Verify;

public class TransferFixed {
    static int checking = 100;
    static int savings;

    static synchronized void save(int amount) {
        Verify.atomic(() -> {
            checking -= amount;
            savings += amount;
        });
    }

    public static void main(String[] args) {
        Verify.invariant("the total is 100", () -> checking + savings == 100);
        new Thread(() -> save(10)).start();
        save(Verify.anyInt(1, 3));
    }
}
