// expect: assertion
// release: 8
// needs: sleep

// A sleep that no stall reaches can still overtake.
public class SleepBeyondStall {
    static volatile boolean ready;

    public static void main(String[] args) throws Exception {
        new Thread(() -> ready = true).start();
        Thread.sleep(300);
        assert ready;
    }
}
