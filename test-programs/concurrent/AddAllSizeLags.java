// expect: assertion
// release: 8
// The size of a set lags behind its members, also if the JDK adds them on behalf of the program.

import java.util.Collections;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

public class AddAllSizeLags {
    public static void main(String[] args) throws Exception {
        Set<String> hosts = ConcurrentHashMap.newKeySet();
        new Thread(() -> Collections.addAll(hosts, "a")).start();
        assert !hosts.contains("a") || !hosts.isEmpty();
    }
}
