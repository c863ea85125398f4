// expect: verified
// races: RaceWithAtomic.count
// A block does not protect from an access outside any block.
import heddle.Verify;

public class RaceWithAtomic {
    static int count;

    public static void main(String[] args) throws InterruptedException {
        Thread other = new Thread(() -> count = 5);
        other.start();
        Verify.atomic(() -> count++);
        other.join();
    }
}
