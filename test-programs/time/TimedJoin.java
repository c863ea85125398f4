// expect: verified
// release: 8
// options: --outcomes
// outcome: true false
// A timed join gives up on a thread that sleeps for longer, and not on one that sleeps for less.
public class TimedJoin {
    public static void main(String[] args) throws Exception {
        Thread slow = new Thread(() -> {
            try {
                Thread.sleep(3000);
            } catch (InterruptedException e) {
                throw new IllegalStateException(e);
            }
        });
        slow.start();
        slow.join(100);
        boolean early = slow.isAlive();
        slow.join(5000);
        System.out.println(early + " " + slow.isAlive());
    }
}
