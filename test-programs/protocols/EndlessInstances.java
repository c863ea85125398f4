// expect: verified

import heddle.Protocol;
import java.util.Arrays;
import java.util.Iterator;
import java.util.TreeSet;

// Objects that are done with drop out of the state. The JDK's own iterators are left alone.
public class EndlessInstances {
    static class Session implements AutoCloseable {
        void use() {}

        @Override
        public void close() {}
    }

    public static void main(String[] args) {
        Protocol.ofEvery(Session.class, "use* close");
        Protocol.ofEvery(Iterator.class, "(hasNext+ next)* hasNext*");
        // This constructor calls `next` without `hasNext`.
        TreeSet<String> names = new TreeSet<>(new TreeSet<>(Arrays.asList("a", "b")));
        while (true) {
            for (String name : names) {
                try (Session session = new Session()) {
                    session.use();
                }
            }
        }
    }
}
