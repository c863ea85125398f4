// expect: verified
// options: --outcomes
// outcome: false
// outcome: true

/** Only getState can tell that a thread is inside an empty critical section. */
public class SeenBlocked {
    static synchronized void pass() {}

    public static void main(String[] args) {
        new Thread(SeenBlocked::pass).start();
        Thread second = new Thread(SeenBlocked::pass);
        second.start();
        System.out.println(second.getState() == Thread.State.BLOCKED);
    }
}
