// expect: verified
// covered: plain reordering
// release: 8
// races: HarmlessCache.hash

// The field is read once, and every writer stores the same.
public class HarmlessCache {
    static int hash;

    static void use() {
        int known = hash;
        if (known == 0) {
            hash = known = 217;
        }
        assert known == 217;
    }

    public static void main(String[] args) {
        new Thread(HarmlessCache::use).start();
        use();
    }
}
