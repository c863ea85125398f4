// Classes whose results depend on what `cli/tests/junit.rs` puts around them, or takes away.
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.platform.launcher.LauncherSession;
import org.junit.platform.launcher.LauncherSessionListener;
import org.junit.runner.RunWith;
import org.junit.runners.Parameterized;
import org.junit.runners.Suite;

public class Surroundings {
    static int sessions;

    public static class SessionCounter implements LauncherSessionListener {
        @Override
        public void launcherSessionOpened(LauncherSession session) {
            sessions++;
        }
    }

    static class SessionTest {
        @Test
        void hasOneSession() {
            assertEquals(1, sessions);
        }
    }

    /** Passes if the configuration orders methods by name, and shares the instance. */
    static class ConfiguredTest {
        String log = "";

        @Test
        void second() {
            assertEquals("first on main", log);
        }

        @Test
        void first() {
            log = "first on " + Thread.currentThread().getName();
        }
    }

    static class Deleted {}

    static class BrokenTest extends Deleted {
        @Test
        void runs() {}
    }

    @RunWith(Parameterized.class)
    public static class SpawningTest {
        @Parameterized.Parameters
        public static List<Long> processes() throws Exception {
            return List.of(new ProcessBuilder("true").start().pid());
        }

        @org.junit.Test
        public void runs() {}
    }

    /** The names of its invocations hold identity hashes. */
    @RunWith(Parameterized.class)
    public static class NamedTest {
        @Parameterized.Parameter
        public Object parameter;

        @Parameterized.Parameters(name = "{0}")
        public static List<Object> parameters() {
            return List.of(new Object(), new Object());
        }

        @org.junit.Test
        public void runs() {}
    }

    public static class MemberTest {
        @org.junit.Test
        public void isSetUp() {
            assertEquals(true, AllTests.isSetUp);
        }
    }

    @RunWith(Suite.class)
    @Suite.SuiteClasses(MemberTest.class)
    public static class AllTests {
        static boolean isSetUp;

        @org.junit.BeforeClass
        public static void setUp() {
            isSetUp = true;
        }
    }
}
