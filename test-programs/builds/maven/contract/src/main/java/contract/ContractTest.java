package contract;

import org.junit.Test;

public class ContractTest {
    @Test
    public void fails() {
        throw new AssertionError("must be seen");
    }
}
