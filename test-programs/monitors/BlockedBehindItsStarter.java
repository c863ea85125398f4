// expect: assertion
// release: 8
// A thread needs its own monitor to end, and start holds that. So even an empty thread can be seen BLOCKED.

public class BlockedBehindItsStarter {
    public static void main(String[] args) {
        Thread worker = new Thread(() -> { });
        worker.start();
        assert worker.getState() != Thread.State.BLOCKED;
    }
}
