// expect: verified
// options: --outcomes --strategy dfs --max-stall 0
// outcome: false
// outcome: true
// Two reads of the clock do not commute, though the threads share nothing else.
public class ClockOrder {
    static long theirs;

    public static void main(String[] args) throws InterruptedException {
        Thread other = new Thread(() -> theirs = System.nanoTime());
        other.start();
        long ours = System.nanoTime();
        other.join();
        System.out.println(ours < theirs);
    }
}
