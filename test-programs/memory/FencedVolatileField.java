// expect: verified
// covered: plain reordering
// release: 9

// A release fence in the constructor keeps even a volatile field from being seen as zero.
public class FencedVolatileField {
    static FencedVolatileField instance;

    volatile int value;

    FencedVolatileField() {
        value = 1;
        java.lang.invoke.VarHandle.storeStoreFence();
    }

    public static void main(String[] args) {
        new Thread(() -> instance = new FencedVolatileField()).start();
        FencedVolatileField seen = instance;
        assert seen == null || seen.value == 1;
    }
}
