// expect: assertion
// args: 3
import heddle.Verify;
import java.util.concurrent.Semaphore;

public class Choice {
    static final Semaphore seats = new Semaphore(4);

    public static void main(String[] args) throws InterruptedException {
        Thread couple = new Thread(() -> seats.acquireUninterruptibly(2));
        couple.start();
        int party = Verify.anyInt(1, Integer.parseInt(args[0]));
        couple.join();
        assert seats.tryAcquire(party) : "no room for " + party;
    }
}
