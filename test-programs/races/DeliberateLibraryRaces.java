// expect: verified
// release: 8
// races: none

import java.text.SimpleDateFormat;
import java.util.Arrays;
import java.util.Collections;
import java.util.Date;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.Vector;

// The JDK writes some fields without a lock although the program only reads, or shares nothing.
public class DeliberateLibraryRaces {
    static final NavigableMap<Integer, Integer> range = new TreeMap<Integer, Integer>().headMap(5, true);
    static final Vector<Integer> vector = new Vector<>();

    static void work() {
        new SimpleDateFormat("yyyy").format(new Date(0));
        Collections.shuffle(Arrays.asList(1, 2));
        assert range.descendingMap().isEmpty() && range.size() == 0;
        vector.add(1);
        assert vector.iterator().hasNext();
    }

    public static void main(String[] args) {
        new Thread(DeliberateLibraryRaces::work).start();
        work();
    }
}
