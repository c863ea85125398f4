// test: aRedefinitionLastsUntilTheNext verified
// test: aThreadSeesEitherVersion assertion
// test: aRedefinitionCannotAddAMethod verified
// test: transformersOfLoadingClasses unsupported
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.lang.instrument.ClassDefinition;
import java.lang.instrument.ClassFileTransformer;
import net.bytebuddy.ByteBuddy;
import net.bytebuddy.agent.ByteBuddyAgent;
import net.bytebuddy.dynamic.DynamicType;
import net.bytebuddy.implementation.FixedValue;
import net.bytebuddy.matcher.ElementMatchers;
import org.junit.jupiter.api.Test;

class AgentTest {
    static class Sign {
        static String text() {
            return "open";
        }
    }

    static DynamicType.Builder<Sign> closed() {
        return new ByteBuddy().redefine(Sign.class).method(ElementMatchers.named("text")).intercept(FixedValue.value("closed"));
    }

    static void load(DynamicType.Unloaded<Sign> version) throws Exception {
        ByteBuddyAgent.install().redefineClasses(new ClassDefinition(Sign.class, version.getBytes()));
    }

    @Test
    void aRedefinitionLastsUntilTheNext() throws Exception {
        assertEquals("open", Sign.text());
        load(closed().make());
        assertEquals("closed", Sign.text());
        load(new ByteBuddy().redefine(Sign.class).make());
        assertEquals("open", Sign.text());
    }

    @Test
    void aThreadSeesEitherVersion() throws Exception {
        DynamicType.Unloaded<Sign> version = closed().make();
        Thread reader = new Thread(() -> assertEquals("open", Sign.text()));
        reader.start();
        load(version);
        reader.join();
    }

    @Test
    void aRedefinitionCannotAddAMethod() {
        var version = closed().defineMethod("added", String.class).intercept(FixedValue.value("")).make();
        assertThrows(UnsupportedOperationException.class, () -> load(version));
    }

    @Test
    void transformersOfLoadingClasses() {
        ByteBuddyAgent.install().addTransformer(new ClassFileTransformer() {});
    }
}
