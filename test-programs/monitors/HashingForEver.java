// expect: verified
// release: 8
// Hashing fresh objects in an endless loop leaves the states finite.
public class HashingForEver {
    static volatile Object latest;

    public static void main(String[] args) throws Exception {
        new Thread(() -> {
            while (true) {
                Object fresh = new Object();
                assert fresh.hashCode() != 0;
                latest = fresh;
            }
        }).start();
        latest = null;
    }
}
