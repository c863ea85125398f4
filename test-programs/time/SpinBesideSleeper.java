// expect: assertion
// release: 8
// message: woke up
// A thread that spins does not keep a long sleep from ending.
public class SpinBesideSleeper {
    static volatile boolean awake;

    public static void main(String[] args) throws Exception {
        new Thread(() -> {
            try {
                Thread.sleep(5000);
            } catch (InterruptedException e) {
                throw new IllegalStateException(e);
            }
            awake = true;
        }).start();
        while (!awake) {
            Thread.yield();
        }
        assert false : "woke up";
    }
}
