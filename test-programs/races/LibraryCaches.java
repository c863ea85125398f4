// expect: verified
// release: 8
// races: none
// The JDK's lazily filled caches race on purpose.
import java.math.BigInteger;
import java.util.HashMap;
import java.util.Map;

public class LibraryCaches {
    static void use(Map<String, BigInteger> map, Class<?> type) {
        for (Map.Entry<String, BigInteger> entry : map.entrySet()) {
            assert entry.getKey().hashCode() != 0 && entry.getValue().bitLength() == 3;
        }
        assert type.getSimpleName().equals("LibraryCaches");
    }

    public static void main(String[] args) throws Exception {
        Map<String, BigInteger> map = new HashMap<>();
        map.put(new String("warp"), new BigInteger("5"));
        Thread worker = new Thread(() -> use(map, LibraryCaches.class));
        worker.start();
        use(map, LibraryCaches.class);
        worker.join();
    }
}
