// expect: verified
// options: --strategy dfs --max-time 60s
// Time passes only once the spinner is seen to go round, which its counter would hide.
public class SpinnerCountsBesideSleeper {
    static volatile boolean isOver;
    static long spins;

    public static void main(String[] args) throws InterruptedException {
        Thread spinner = new Thread(() -> {
            while (!isOver) spins++;
        });
        spinner.start();
        Thread.sleep(5000);
        isOver = true;
    }
}
