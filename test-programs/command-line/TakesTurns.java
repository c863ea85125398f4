// expect: assertion
// It fails only after two thousand changes of thread, or as many as its argument says.
public class TakesTurns {
    static volatile int turn;

    static void play(int first, int turns) {
        for (int mine = first; mine < turns; mine += 2) {
            while (turn != mine) {
                Thread.yield();
            }
            turn = mine + 1;
        }
    }

    public static void main(String[] args) throws InterruptedException {
        int turns = args.length > 0 ? Integer.parseInt(args[0]) : 2000;
        Thread other = new Thread(() -> play(1, turns));
        other.start();
        play(0, turns);
        other.join();
        assert turn == 0;
    }
}
