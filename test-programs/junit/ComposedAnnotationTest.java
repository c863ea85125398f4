// test: isSetUp verified
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** JUnit finds its annotations on other annotations, at any depth. */
class ComposedAnnotationTest {
    @Retention(RetentionPolicy.RUNTIME)
    @BeforeEach
    @Prepares
    @interface Early {}

    @Retention(RetentionPolicy.RUNTIME)
    @Early
    @interface Prepares {}

    boolean isPrepared;

    @Prepares
    void prepare() {
        isPrepared = true;
    }

    @Test
    void isSetUp() {
        assertTrue(isPrepared);
    }
}
