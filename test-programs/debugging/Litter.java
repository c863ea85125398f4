// expect: assertion
// The collector frees what a dead variable holds. The message has an identity hash, which would
// change if a recorder kept anything alive or made anything.
import java.util.*;
import java.util.concurrent.*;

public class Litter {
    static class Note {
        String text;

        Note(String text) {
            this.text = text;
        }
    }

    static Object last;

    static <Filled extends Collection<Integer>> Filled filled(Filled collection) {
        collection.addAll(Arrays.asList(1, 2, 3));
        collection.remove(1);
        return collection;
    }

    static Map<Integer, Character> filled(Map<Integer, Character> map) {
        map.put(1, 'a');
        map.put(2, 'b');
        map.remove(1);
        return map;
    }

    public static void main(String[] args) {
        Note dead = new Note("kept");
        for (int i = 0; i < 600; i++) {
            Arrays.fill(new int[5000], i);
            last = new Note("litter");
        }
        Object[] collections = {
            filled(new ArrayList<>()), filled(new Vector<>()), filled(new LinkedList<>()),
            filled(new ArrayDeque<>()), filled(new PriorityQueue<>()), filled(new HashSet<>()),
            filled(new LinkedHashSet<>()), filled(new TreeSet<>()),
            filled(new CopyOnWriteArrayList<>()), filled(new CopyOnWriteArraySet<>()),
            filled(new ArrayBlockingQueue<>(3)), filled(new LinkedBlockingQueue<>()),
            filled(new LinkedBlockingDeque<>()), filled(new PriorityBlockingQueue<>()),
            filled(new ConcurrentLinkedQueue<>()), filled(new ConcurrentSkipListSet<>()),
        };
        Object[] maps = {
            filled(new HashMap<>()), filled(new LinkedHashMap<>()), filled(new TreeMap<>()),
            filled(new Hashtable<>()), filled(new ConcurrentHashMap<>()),
            filled(new ConcurrentSkipListMap<>()),
        };
        StringBuilder text = new StringBuilder("π = ").append(3.5f);
        int[] large = new int[5000];
        last = new Object();
        new Thread(() -> {}).start();
        assert false : last.hashCode();
    }
}
