// expect: verified
// release: 8
// args: 3 2
// A bounded cache that loads each key once at a time, outside its lock. Arguments: threads, lookups.
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;

public class MemoizingCache {
    private final int capacity;
    private final Map<Integer, Integer> entries = new LinkedHashMap<>(4, 0.75f, true);
    private final Set<Integer> loading = new HashSet<>();

    MemoizingCache(int capacity) {
        this.capacity = capacity;
    }

    int get(int key) throws InterruptedException {
        synchronized (this) {
            while (loading.contains(key)) {
                wait();
            }
            Integer cached = entries.get(key);
            if (cached != null) {
                return cached;
            }
            loading.add(key);
        }
        int value = key * key;
        synchronized (this) {
            loading.remove(key);
            Integer replaced = entries.put(key, value);
            assert replaced == null : "loaded twice";
            if (entries.size() > capacity) {
                entries.remove(entries.keySet().iterator().next());
            }
            notifyAll();
        }
        return value;
    }

    static class Client extends Thread {
        private final MemoizingCache cache;
        private final int firstKey;
        private final int lookups;

        Client(MemoizingCache cache, int firstKey, int lookups) {
            this.cache = cache;
            this.firstKey = firstKey;
            this.lookups = lookups;
        }

        @Override
        public void run() {
            try {
                for (int i = 0; i < lookups; i++) {
                    int key = (firstKey + i) % 3;
                    int value = cache.get(key);
                    assert value == key * key;
                }
            } catch (InterruptedException e) {
                throw new AssertionError(e);
            }
        }
    }

    public static void main(String[] args) throws InterruptedException {
        MemoizingCache cache = new MemoizingCache(2);
        Thread[] clients = new Thread[Integer.parseInt(args[0])];
        for (int i = 0; i < clients.length; i++) {
            clients[i] = new Client(cache, i, Integer.parseInt(args[1]));
            clients[i].start();
        }
        for (Thread client : clients) {
            client.join();
        }
        assert cache.loading.isEmpty() && cache.entries.size() <= 2;
    }
}
