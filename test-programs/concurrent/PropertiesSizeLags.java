// expect: assertion
// release: 9
// A map can hold a key while its size is zero, also inside Properties.

import java.util.Properties;

public class PropertiesSizeLags {
    public static void main(String[] args) throws Exception {
        Properties settings = new Properties();
        Thread loader = new Thread(() -> settings.setProperty("host", "a"));
        loader.start();
        assert !settings.containsKey("host") || !settings.isEmpty();
    }
}
