// expect: verified
// covered: plain reordering
// release: 9

import java.lang.invoke.VarHandle;

// A fence at the end of a constructor does what a final field would.
public class PublishedBehindAFence {
    static class Config {
        int port = 80;

        Config() {
            VarHandle.storeStoreFence();
        }
    }

    static Config shared;

    public static void main(String[] args) {
        new Thread(() -> {
            shared = new Config();
        }).start();
        Config seen = shared;
        assert seen == null || seen.port == 80;
    }
}
