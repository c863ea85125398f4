// expect: assertion
// release: 9
// needs: arbitrary

import java.util.Set;

// The order of Set.of changes from one start of the JVM to the next.
public class SetOfOrder {
    public static void main(String[] args) throws Exception {
        String header = String.join(",", Set.of("id", "name"));
        assert header.equals("id,name") : header;
    }
}
