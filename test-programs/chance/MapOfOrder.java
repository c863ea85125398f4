// expect: assertion
// release: 9

import java.util.Map;

// So does the order of Map.of.
public class MapOfOrder {
    public static void main(String[] args) throws Exception {
        String keys = String.join("", Map.of("a", 1, "b", 2, "c", 3).keySet());
        assert keys.equals("abc") : keys;
    }
}
