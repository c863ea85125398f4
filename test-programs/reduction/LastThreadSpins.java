// expect: livelock
// options: --strategy dfs
// Main spins on what the other thread never writes, and still does when that has ended.
public class LastThreadSpins {
    static class Box {
        volatile int mark;
    }

    static final Box watched = new Box(), written = new Box();

    public static void main(String[] args) {
        new Thread(() -> written.mark = 1).start();
        if (written.mark == 0) {
            while (watched.mark == 0) Thread.onSpinWait();
        }
    }
}
