// expect: assertion
// release: 8
// needs: reordering

// A final field says nothing of what is written after the constructor.
public class PublishedAfterTheFreeze {
    static class Config {
        final int[] ports = new int[1];
    }

    static Config shared;

    public static void main(String[] args) {
        new Thread(() -> {
            Config config = new Config();
            config.ports[0] = 80;
            shared = config;
        }).start();
        Config seen = shared;
        assert seen == null || seen.ports[0] == 80;
    }
}
