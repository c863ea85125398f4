import static org.testng.Assert.assertTrue;

import org.testng.annotations.Test;

public class Bystander {
    @Test(dependsOnGroups = "opening")
    public void findsItOpen() {
        assertTrue(Opener.isOpen);
    }
}
