// expect: verified
// covered: plain reordering
// release: 8

// Both objects are complete before the reader starts, so the race on the reference is harmless.
public class BuiltBeforeTheStart {
    static final class Config {
        int port;

        Config(int port) {
            this.port = port;
        }
    }

    static Config current;

    public static void main(String[] args) {
        new Thread(() -> {}).start();
        Config first = new Config(80);
        Config second = new Config(443);
        current = first;
        new Thread(() -> {
            assert current.port != 0;
        }).start();
        current = second;
    }
}
