// expect: verified
import heddle.Verify;

public class ShipsUnpaidFixed {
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
        payer.join();
        shipped = true;
        while (true) {
            shipped = !shipped;
        }
    }
}
