// expect: assertion
// release: 8

import java.util.Arrays;
import java.util.HashSet;
import java.util.Set;

// The hashes of classes differ between runs too.
public class ClassKeyOrder {
    static class First {}

    static class Second {}

    public static void main(String[] args) {
        Set<Class<?>> classes = new HashSet<>(Arrays.asList(First.class, Second.class));
        assert classes.iterator().next() == First.class;
    }
}
