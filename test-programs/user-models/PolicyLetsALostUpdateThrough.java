// expect: assertion
import heddle.Verify;

public class PolicyLetsALostUpdateThrough {
    static volatile int count;

    public static void main(String[] args) throws InterruptedException {
        Thread other = new Thread(() -> count++);
        Verify.schedule(thread -> thread != other || count < 2);
        other.start();
        count++;
        other.join();
        assert count == 2;
    }
}
