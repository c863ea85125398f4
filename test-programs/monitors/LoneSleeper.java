// expect: verified
// release: 8
// One thread that sleeps for ever has finitely many states, as nobody reads the clock.
public class LoneSleeper {
    public static void main(String[] args) throws Exception {
        while (true) {
            Thread.sleep(250);
        }
    }
}
