package ngsuite;

import org.testng.Assert;
import org.testng.annotations.Parameters;
import org.testng.annotations.Test;

public class Client {
    @Test
    @Parameters("port")
    public void ok(int port) {
        Assert.assertTrue(Server.isUp && port == 7);
    }

    @Test
    public void fails() {
        throw new AssertionError("must be seen");
    }

    @Test
    public void excluded() {
        throw new AssertionError("the build excludes this");
    }
}
