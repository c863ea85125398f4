// expect: verified
// options: --outcomes
// outcome: absent
// outcome: 0
// outcome: 1
import java.util.concurrent.ConcurrentSkipListMap;

/** A map counts an entry after it has put it in, and main asks only once it has seen the entry. */
public class SortedSizeAfterSight {
    public static void main(String[] args) {
        ConcurrentSkipListMap<String, String> map = new ConcurrentSkipListMap<>();
        new Thread(() -> map.put("key", "value")).start();
        System.out.println(map.containsKey("key") ? map.size() : "absent");
    }
}
