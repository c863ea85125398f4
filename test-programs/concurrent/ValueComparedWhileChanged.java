// expect: race
// release: 8
// options: --races error
// remove(key, value) compares a list that another thread changes.

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;

public class ValueComparedWhileChanged {
    public static void main(String[] args) throws Exception {
        ConcurrentMap<String, List<String>> members = new ConcurrentHashMap<>();
        List<String> room = new ArrayList<>(Arrays.asList("ann"));
        members.put("room", room);
        Thread cleaner = new Thread(() -> members.remove("room", Collections.emptyList()));
        cleaner.start();
        room.remove("ann");
        cleaner.join();
    }
}
