// expect: verified
// The concurrent maps and the counters.

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.CopyOnWriteArraySet;
import java.util.concurrent.atomic.LongAccumulator;
import java.util.concurrent.atomic.LongAdder;

class Maps extends Scenarios {
    static Object update(ConcurrentMap<Integer, Integer> map) throws Exception {
        Party other = call(() -> all(map.merge(1, 10, Integer::sum), map.remove(1, 11)));
        return all(map.putIfAbsent(1, 1), map.get(1), other.result(), map.size());
    }

    /** An entry is in the map before it is counted. */
    static Object measure(ConcurrentMap<Integer, Integer> map) throws Exception {
        Party other = call(() -> map.put(1, 1));
        return all(map.containsKey(1), map.size(), other.result());
    }

    // scenario: 100 states
    static Object hashed() throws Exception {
        return update(new ConcurrentHashMap<>());
    }

    // scenario: 100 states
    static Object hashedSize() throws Exception {
        return measure(new ConcurrentHashMap<>());
    }

    // scenario: 600 states
    static Object hashedTraversal() throws Exception {
        Map<Integer, Integer> map = new ConcurrentHashMap<>(1);
        map.put(2, 2);
        Party other = call(() -> all(map.put(1, 1), map.remove(2)));
        List<Integer> seen = new ArrayList<>();
        map.forEach((key, value) -> seen.add(key));
        return all(seen, other.result());
    }

    // scenario: 250 states
    static Object hashedClear() throws Exception {
        Map<Integer, Integer> map = new ConcurrentHashMap<>(2);
        map.put(2, 2);
        Party other = call(() -> all(map.put(1, 1), map.get(2)));
        map.clear();
        return all(other.result(), map, map.size());
    }

    // scenario: 100 states
    static Object sorted() throws Exception {
        return update(new ConcurrentSkipListMap<>());
    }

    // scenario: 150 states
    static Object sortedSize() throws Exception {
        return measure(new ConcurrentSkipListMap<>());
    }

    // scenario: 250 states
    static Object sortedPoll() throws Exception {
        ConcurrentSkipListMap<Integer, Integer> map = new ConcurrentSkipListMap<>();
        map.put(2, 2);
        Party other = call(() -> all(map.put(1, 1), map.get(2)));
        return all(map.pollFirstEntry(), other.result());
    }

    // scenario: 100 states
    static Object counted() throws Exception {
        LongAdder adder = new LongAdder();
        Party other = run(adder::increment);
        adder.increment();
        return all(adder.sum(), other.result(), adder.sum());
    }

    // scenario: 250 states
    static Object summed() throws Exception {
        LongAdder adder = new LongAdder();
        Party other = run(() -> adder.add(2));
        adder.add(1);
        return all(adder.sumThenReset(), other.result(), adder.sum());
    }

    /** The function is not associative, so the result tells whether a cell was used. */
    // scenario: 600 states
    static Object accumulated() throws Exception {
        LongAccumulator squares = new LongAccumulator((sum, x) -> sum + x * x, 0);
        Party other = run(() -> {
            squares.accumulate(2);
            squares.accumulate(3);
        });
        squares.accumulate(1);
        return all(other.result(), squares.get());
    }

    // scenario: 50 states
    static Object properties() throws Exception {
        Properties settings = new Properties();
        Party other = call(() -> settings.put(1, 1));
        return all(settings.get(1), other.result(), settings.size());
    }

    /** The entry that makes the table grow can be seen in the old table, which has another order. */
    // scenario: 1000 states
    static Object hashedGrowing() throws Exception {
        Map<Integer, Integer> map = new ConcurrentHashMap<>(2);
        map.put(4, 4);
        map.put(1, 1);
        Party other = call(() -> map.put(2, 2));
        return all(map.containsKey(2), map.keySet().iterator().next(), other.result());
    }

    // scenario: 150 states
    static Object sortedValueCompared() throws Exception {
        ConcurrentMap<Integer, Set<Integer>> map = new ConcurrentSkipListMap<>();
        Set<Integer> members = new CopyOnWriteArraySet<>();
        map.put(1, members);
        Party other = call(() -> map.remove(1, Set.of()));
        return all(members.add(1), map.containsKey(1), other.result());
    }
}
