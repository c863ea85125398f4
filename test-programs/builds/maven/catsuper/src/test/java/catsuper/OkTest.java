package catsuper;

import org.junit.Test;

public class OkTest extends Base {
    @Test
    public void ok() {}
}
