package categories;

import org.junit.Assert;
import org.junit.Test;
import org.junit.experimental.categories.Category;

public class ATest {
    @Test
    public void ok() {
        Assert.assertEquals("1", System.getProperty("late"));
    }

    @Test
    @Category(Slow.class)
    public void excluded() {
        throw new AssertionError("the build excludes this");
    }

    @Test
    public void filtered() {
        throw new AssertionError("the build excludes this");
    }
}
