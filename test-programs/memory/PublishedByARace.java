// expect: assertion
// release: 8
// needs: reordering

// An object can be seen before its fields, even where another of them is final.
public class PublishedByARace {
    static class Config {
        final String name = new String("web");
        int port = 80;
    }

    static Config shared;

    public static void main(String[] args) {
        new Thread(() -> {
            shared = new Config();
        }).start();
        Config seen = shared;
        assert seen == null || seen.name.length() == 3 && seen.port == 80;
    }
}
