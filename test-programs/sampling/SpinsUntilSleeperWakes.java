// expect: assertion
// The clock may move only because the spinners would cycle for ever, and the failure comes after that.

public class SpinsUntilSleeperWakes {
    static volatile boolean go;
    static volatile int count;

    public static void main(String[] args) throws Exception {
        Runnable worker = () -> {
            while (!go) { }
            for (int i = 0; i < 300; i++) count++;
        };
        Thread a = new Thread(worker), b = new Thread(worker);
        a.start();
        b.start();
        Thread.sleep(5_000);
        go = true;
        a.join();
        b.join();
        assert count == 600;
    }
}
