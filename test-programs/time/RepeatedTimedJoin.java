// expect: verified
// release: 8
// options: --timeouts any

// A timed wait of the JDK reads the clock, but a loop of them still has finitely many states.
public class RepeatedTimedJoin {
    static int result;

    public static void main(String[] args) throws InterruptedException {
        Thread worker = new Thread(() -> result = 42);
        worker.start();
        while (worker.isAlive()) {
            worker.join(100);
        }
        assert result == 42;
    }
}
