// expect: verified
// options: --max-states 20000
// The counters grow for ever, but nothing depends on them.
public class EndlessStatistics {
    long served, weight;
    boolean isBusy;

    synchronized void serve() {
        assert !isBusy;
        isBusy = true;
        served++;
        weight += served % 7;
        isBusy = false;
    }

    public static void main(String[] args) {
        EndlessStatistics server = new EndlessStatistics();
        for (int i = 0; i < 2; i++) {
            new Thread(() -> {
                while (true) server.serve();
            }).start();
        }
    }
}
