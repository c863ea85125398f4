// expect: verified
// covered: plain reordering
// release: 8

// Either of two racing writes can win, but no JVM changes its mind once both lie behind it.
public class SettledAfterTheJoin {
    static int winner;

    public static void main(String[] args) throws Exception {
        Thread other = new Thread(() -> winner = 1);
        other.start();
        winner = 2;
        other.join();
        assert winner == winner;
    }
}
