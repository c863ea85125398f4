package catsuper;

import org.junit.Test;
import org.junit.experimental.categories.Category;

@Category(Other.class)
public class BTest extends Base {
    @Test
    public void fails() {
        throw new AssertionError("must be seen");
    }
}
