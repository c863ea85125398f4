// expect: assertion
// release: 8
// As a database does, the program starts a housekeeping thread and then loads its tables.
// Any argument starts it after them.
import java.util.Hashtable;

public class SetUpAfterFirstThread {
    static final Hashtable<Integer, String> table = new Hashtable<>();
    static volatile int count;

    public static void main(String[] args) throws Exception {
        Thread housekeeper = new Thread(() -> {
            try {
                Thread.sleep(3_600_000);
            } catch (InterruptedException e) {
                // The thread ends.
            }
        });
        housekeeper.setDaemon(true);
        if (args.length == 0) {
            housekeeper.start();
        }
        for (int i = 0; i < 20_000; i++) {
            table.put(i, "row " + i);
        }
        if (args.length > 0) {
            housekeeper.start();
        }
        Thread other = new Thread(() -> count++);
        other.start();
        count++;
        other.join();
        assert count == 2;
    }
}
