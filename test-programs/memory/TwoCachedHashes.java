// expect: verified
// covered: plain reordering
// release: 8

// A thread that saw a hash code before it was written would only be spared working it out.
public class TwoCachedHashes {
    private final int seed;
    private int cached;

    TwoCachedHashes(int seed) {
        this.seed = seed;
    }

    int hash() {
        int hash = cached;
        if (hash == 0) {
            cached = hash = seed * 31;
        }
        return hash;
    }

    public static void main(String[] args) {
        TwoCachedHashes one = new TwoCachedHashes(1);
        TwoCachedHashes other = new TwoCachedHashes(2);
        new Thread(() -> {
            assert one.hash() + other.hash() == 93;
        }).start();
        assert other.hash() + one.hash() == 93;
    }
}
