// test: fast verified
// test: slow verified
// test: slowWithDatabase verified
// test: untagged verified
import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** No order is declared, so none of these sees another. */
class TaggedTest {
    static int runs;

    @Test
    @Tag("fast")
    void fast() {
        assertEquals(1, ++runs);
    }

    @Test
    @Tag("slow")
    void slow() {
        assertEquals(1, ++runs);
    }

    @Test
    @Tag("slow")
    @Tag("db")
    void slowWithDatabase() {
        assertEquals(1, ++runs);
    }

    @Test
    void untagged() {
        assertEquals(1, ++runs);
    }
}
