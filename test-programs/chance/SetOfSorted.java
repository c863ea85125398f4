// expect: verified
// release: 9

import java.util.Set;
import java.util.TreeSet;

// A sorted copy has one order.
public class SetOfSorted {
    public static void main(String[] args) throws Exception {
        String header = String.join(",", new TreeSet<>(Set.of("id", "name", "age")));
        assert header.equals("age,id,name") : header;
    }
}
