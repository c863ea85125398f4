// expect: race
// options: --races error
// message: ChoiceThenRace.count
// Only the second answer of a choice leads to the race.
import heddle.Verify;

public class ChoiceThenRace {
    static int count;

    public static void main(String[] args) throws InterruptedException {
        Thread other = new Thread(() -> {
            if (Verify.anyBoolean()) {
                count++;
            }
        });
        other.start();
        count++;
        other.join();
    }
}
