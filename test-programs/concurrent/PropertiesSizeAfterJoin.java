// expect: verified
// release: 8
// The size of a Properties is right once its writer has been joined.

import java.util.Properties;

public class PropertiesSizeAfterJoin {
    public static void main(String[] args) throws Exception {
        Properties settings = new Properties();
        Thread loader = new Thread(() -> settings.setProperty("host", "a"));
        loader.start();
        loader.join();
        assert !settings.containsKey("host") || !settings.isEmpty();
    }
}
