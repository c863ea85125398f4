// expect: livelock
// release: 8
// needs: none

// The program ends with four processors, so its hang with two is a livelock.
public class HangsWithTwoProcessors {
    static volatile boolean done;

    public static void main(String[] args) throws Exception {
        done = Runtime.getRuntime().availableProcessors() > 2;
        while (!done) {
            Thread.sleep(10);
        }
    }
}
