// expect: assertion
// It fails only after two thousand changes of thread.
public class TakesTurns {
    static volatile int turn;

    static void play(int first) {
        for (int mine = first; mine < 2000; mine += 2) {
            while (turn != mine) {
                Thread.yield();
            }
            turn = mine + 1;
        }
    }

    public static void main(String[] args) throws InterruptedException {
        Thread other = new Thread(() -> play(1));
        other.start();
        play(0);
        other.join();
        assert turn == 0;
    }
}
