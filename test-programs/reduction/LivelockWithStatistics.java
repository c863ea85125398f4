// expect: livelock
// options: --strategy dfs --max-time 60s
// No state of the real program comes back, since the spinner counts its turns.
public class LivelockWithStatistics {
    static volatile int count;
    static long spins;

    public static void main(String[] args) throws InterruptedException {
        Thread other = new Thread(() -> count++);
        other.start();
        count++;
        other.join();
        while (count < 2) spins++;
    }
}
