// expect: property
// message: the total is 100
// The lock keeps other threads out, but an invariant sees every write.
import heddle.Verify;

public class Transfer {
    static int checking = 100;
    static int savings;

    static synchronized void save(int amount) {
        checking -= amount;
        savings += amount;
    }

    public static void main(String[] args) {
        Verify.invariant("the total is 100", () -> checking + savings == 100);
        new Thread(() -> save(10)).start();
        save(Verify.anyInt(1, 3));
    }
}
