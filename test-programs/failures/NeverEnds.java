// expect: verified
// release: 8
// A program that ends on no schedule is not meant to, and the report says that it never does.

public class NeverEnds {
    static void beat() {
        try {
            while (true) {
                Thread.sleep(5000);
            }
        } catch (InterruptedException stopped) {
            return;
        }
    }

    public static void main(String[] args) throws Exception {
        new Thread(NeverEnds::beat).start();
        beat();
    }
}
