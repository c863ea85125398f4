package catname;

import org.junit.Test;
import org.junit.experimental.categories.Category;

public class ATest {
    @Test
    @Category(Fast.class)
    public void ok() {}

    @Test
    @Category(Threads.class)
    public void fails() {
        throw new AssertionError("must be seen");
    }
}
