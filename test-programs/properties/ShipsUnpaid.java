// expect: property
// message: G(shipped -> O paid)
// A rule about the past is broken at once, even in a program without end.
import heddle.Verify;

public class ShipsUnpaid {
    static volatile boolean paid;
    static volatile boolean shipped;

    public static void main(String[] args) throws InterruptedException {
        Verify.proposition("paid", () -> paid);
        Verify.proposition("shipped", () -> shipped);
        Verify.ltl("G(shipped -> O paid)");
        Thread payer = new Thread(() -> {
            paid = true;
            paid = false;
        });
        payer.start();
        shipped = true;
        while (true) {
            shipped = !shipped;
        }
    }
}
