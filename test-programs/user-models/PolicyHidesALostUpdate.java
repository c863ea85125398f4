// expect: incomplete
// message: the policy of Verify.schedule
// The other thread may move only once main has added. That is no deadlock, and no proof.
import heddle.Verify;

public class PolicyHidesALostUpdate {
    static volatile int count;

    public static void main(String[] args) throws InterruptedException {
        Thread other = new Thread(() -> count++);
        Verify.schedule(thread -> thread != other || count > 0);
        other.start();
        count++;
        other.join();
        assert count == 2;
    }
}
