// expect: livelock
// release: 8
// options: --strategy dfs
// needs: reordering

// The spinner's way out need never be taken, so it is no reason to put the setter's last step off.
public class StaleSpinBesideWork {
    static boolean ready;
    static int tidied;

    public static void main(String[] args) throws Exception {
        Thread setter = new Thread(() -> {
            ready = true;
            tidied = 1;
        });
        Thread spinner = new Thread(() -> {
            setter.start();
            while (!ready) {}
        });
        spinner.start();
        spinner.join();
    }
}
