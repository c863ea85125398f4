// expect: verified
// release: 8
// covered: plain reordering
// The field is read once, and every writer stores the same value.

public class ExplainedHarmlessRace {
    static int hash;

    static int hash() {
        int known = hash;
        if (known == 0) {
            hash = known = 217;
        }
        return known;
    }

    public static void main(String[] args) throws InterruptedException {
        Thread other = new Thread(() -> hash());
        other.start();
        assert hash() == 217;
        other.join();
    }
}
