// expect: assertion
// release: 8
// needs: reordering

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

// Having been put in a concurrent map is no use to a thread that gets it by a race.
public class PublishedSafelyFirst {
    static class Config {
        int port = 80;
    }

    static final Map<String, Config> ALL = new ConcurrentHashMap<>();
    static Config latest;

    public static void main(String[] args) {
        new Thread(() -> {
            Config config = new Config();
            ALL.put("web", config);
            latest = config;
        }).start();
        Config seen = latest;
        assert seen == null || seen.port == 80;
    }
}
