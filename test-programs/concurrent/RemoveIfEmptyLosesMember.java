// expect: assertion
// release: 8
// remove(key, emptySet) compares and then unlinks, so a member that is added in between is lost.

import java.util.Collections;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;

public class RemoveIfEmptyLosesMember {
    public static void main(String[] args) throws Exception {
        ConcurrentMap<String, Set<String>> rooms = new ConcurrentHashMap<>();
        rooms.put("lobby", ConcurrentHashMap.newKeySet());
        Thread cleaner = new Thread(() -> rooms.remove("lobby", Collections.emptySet()));
        cleaner.start();
        Set<String> room;
        do {
            room = rooms.computeIfAbsent("lobby", name -> ConcurrentHashMap.newKeySet());
            room.add("ann");
        } while (rooms.get("lobby") != room);
        cleaner.join();
        assert rooms.containsKey("lobby") : "the room was removed";
    }
}
