// expect: verified
// release: 8
// The member is added while the map holds the key, so no removal comes between.

import java.util.Collections;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;

public class RemoveIfEmptyUnderCompute {
    public static void main(String[] args) throws Exception {
        ConcurrentMap<String, Set<String>> rooms = new ConcurrentHashMap<>();
        rooms.put("lobby", ConcurrentHashMap.newKeySet());
        Thread cleaner = new Thread(() -> rooms.remove("lobby", Collections.emptySet()));
        cleaner.start();
        rooms.compute("lobby", (name, known) -> {
            Set<String> room = known == null ? ConcurrentHashMap.newKeySet() : known;
            room.add("ann");
            return room;
        });
        cleaner.join();
        assert rooms.containsKey("lobby") : "the room was removed";
    }
}
