// expect: verified
// options: --outcomes
// outcome: 0
// outcome: 1

/** Before JDK 19 a daemon group goes with its last thread, which is not at that thread's last write. */
public class DaemonGroup {
    static volatile int written;

    @SuppressWarnings("removal")
    public static void main(String[] args) {
        ThreadGroup group = new ThreadGroup("passing");
        group.setDaemon(true);
        new Thread(group, () -> written = 1).start();
        int seen = written;
        System.out.println(group.isDestroyed() ? 0 : seen);
    }
}
