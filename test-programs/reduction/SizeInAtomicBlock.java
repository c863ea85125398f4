// expect: assertion
import heddle.Verify;
import java.util.concurrent.ConcurrentHashMap;

/** An atomic block may run between a map's putting an entry in and its counting it. */
public class SizeInAtomicBlock {
    public static void main(String[] args) {
        ConcurrentHashMap<String, String> map = new ConcurrentHashMap<>();
        new Thread(() -> map.put("key", "value")).start();
        Verify.atomic(() -> {
            assert map.containsKey("key") == (map.size() == 1);
        });
    }
}
