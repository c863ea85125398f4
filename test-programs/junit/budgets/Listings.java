import java.util.ArrayList;
import java.util.List;
import org.junit.Test;
import org.junit.runner.RunWith;
import org.junit.runners.Parameterized;

/** JUnit 4 makes the parameters while it lists the tests, and these never have enough. */
public class Listings {
    @RunWith(Parameterized.class)
    public static class SlowTest {
        @Parameterized.Parameter
        public long value;

        @Parameterized.Parameters
        public static Object[] data() {
            long sum = 0;
            for (long i = 0; i < 1L << 60; i++) {
                sum += i;
            }
            return new Object[] {sum};
        }

        @Test
        public void runs() {}
    }

    @RunWith(Parameterized.class)
    public static class HogTest {
        @Parameterized.Parameter
        public byte[] value;

        @Parameterized.Parameters
        public static List<byte[]> data() {
            List<byte[]> blocks = new ArrayList<>();
            for (int i = 0; i < 1000; i++) {
                blocks.add(new byte[1 << 20]);
            }
            return blocks;
        }

        @Test
        public void runs() {}
    }

    public static class TrivialTest {
        @Test
        public void runs() {}
    }
}
