// expect: verified
// covered: plain reordering
// release: 8

import java.util.HashMap;
import java.util.Map;

// A final field vouches for all that it led to when the constructor ended.
public class PublishedWithFinals {
    static class Config {
        final Map<String, int[]> ports = new HashMap<>();

        Config() {
            ports.put("web", new int[] {80});
        }
    }

    static Config shared;

    public static void main(String[] args) {
        new Thread(() -> {
            shared = new Config();
        }).start();
        Config seen = shared;
        assert seen == null || seen.ports.get("web")[0] == 80;
    }
}
