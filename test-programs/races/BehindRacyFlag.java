// expect: verified
// release: 8
// options: --memory-model sc
// races: BehindRacyFlag.data BehindRacyFlag.ready
// A plain flag races, and so does the data that it was meant to publish.
public class BehindRacyFlag {
    static int data;
    static boolean ready;

    public static void main(String[] args) throws Exception {
        new Thread(() -> {
            data = 1;
            ready = true;
        }).start();
        if (ready) {
            assert data == 1;
        }
    }
}
