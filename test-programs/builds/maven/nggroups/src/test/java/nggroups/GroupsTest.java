package nggroups;

import org.testng.annotations.BeforeMethod;
import org.testng.annotations.Test;

public class GroupsTest {
    @BeforeMethod(groups = "slow")
    public void excludedSetUp() {
        throw new AssertionError("the build excludes this");
    }

    @Test(groups = "fast")
    public void ok() {}

    @Test(groups = "fast")
    public void fails() {
        throw new AssertionError("must be seen");
    }

    @Test(groups = {"fast", "slow"})
    public void excluded() {
        throw new AssertionError("the build excludes this");
    }

    @Test
    public void withoutGroup() {
        throw new AssertionError("the build excludes this");
    }
}
