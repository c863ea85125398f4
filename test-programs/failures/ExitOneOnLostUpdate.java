// expect: exit
// release: 8
// message: exits with status 1
// The program reports its lost update by its exit status.

import java.util.concurrent.atomic.AtomicInteger;

public class ExitOneOnLostUpdate {
    public static void main(String[] args) throws Exception {
        AtomicInteger count = new AtomicInteger();
        Thread other = new Thread(() -> count.set(count.get() + 1));
        other.start();
        count.set(count.get() + 1);
        other.join();
        if (count.get() != 2) {
            System.exit(1);
        }
        System.exit(0);
    }
}
