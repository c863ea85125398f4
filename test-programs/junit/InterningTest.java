// release: 8
// test: first verified
// test: second verified
// test: literalWins verified
// No test can tell what another has interned.
import static org.junit.jupiter.api.Assertions.assertNotSame;
import static org.junit.jupiter.api.Assertions.assertSame;

import org.junit.jupiter.api.Test;

class InterningTest {
    static String joined(String start, String end) {
        return new StringBuilder(start).append(end).toString();
    }

    @Test
    void first() {
        String own = joined("never a ", "literal");
        assertSame(own, own.intern());
    }

    @Test
    void second() {
        first();
    }

    @Test
    void literalWins() {
        String literal = "also a literal", own = joined("also a ", "literal");
        assertNotSame(own, own.intern());
        assertSame(literal, own.intern());
    }
}
