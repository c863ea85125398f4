// test: aOpens verified
// test: bFails assertion
// test: cSeesBoth verified
import static org.junit.Assert.assertEquals;
import static org.junit.Assert.fail;

import org.junit.FixMethodOrder;
import org.junit.Test;
import org.junit.experimental.categories.Category;
import org.junit.runners.MethodSorters;

@FixMethodOrder(MethodSorters.NAME_ASCENDING)
public class JUnit4OrderedTest {
    public interface Slow {}

    public interface VerySlow extends Slow {}

    static String log = "";

    @Test
    public void cSeesBoth() {
        assertEquals("ab", log);
    }

    @Test
    public void aOpens() {
        log += "a";
    }

    @Test
    @Category(VerySlow.class)
    public void bFails() {
        log += "b";
        fail();
    }
}
