// expect: verified
// options: --outcomes
// outcome: absent
// outcome: 0
// outcome: 1
import java.util.concurrent.ConcurrentHashMap;

/** A map counts an entry after it has put it in, and main asks only once it has seen the entry. */
public class SizeAfterSight {
    public static void main(String[] args) {
        ConcurrentHashMap<String, String> map = new ConcurrentHashMap<>();
        new Thread(() -> map.put("key", "value")).start();
        System.out.println(map.containsKey("key") ? map.size() : "absent");
    }
}
