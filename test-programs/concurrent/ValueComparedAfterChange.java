// expect: verified
// release: 8
// options: --races error
// The list is changed before the thread that compares it starts.

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;

public class ValueComparedAfterChange {
    public static void main(String[] args) throws Exception {
        ConcurrentMap<String, List<String>> members = new ConcurrentHashMap<>();
        List<String> room = new ArrayList<>(Arrays.asList("ann"));
        members.put("room", room);
        Thread cleaner = new Thread(() -> members.remove("room", Collections.emptyList()));
        room.remove("ann");
        cleaner.start();
        cleaner.join();
    }
}
