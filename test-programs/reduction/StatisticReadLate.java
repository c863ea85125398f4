// expect: assertion
// options: --strategy dfs
// The total seems idle for hundreds of steps, and depends on a counter that is never tested itself.
public class StatisticReadLate {
    static volatile int round;
    static int served, total;

    public static void main(String[] args) throws InterruptedException {
        Thread other = new Thread(() -> {
            while (round < 300) Thread.onSpinWait();
        });
        other.start();
        for (int i = 0; i < 300; i++) {
            served++;
            total += served;
            round = i + 1;
        }
        other.join();
        assert total != 300 * 301 / 2;
    }
}
