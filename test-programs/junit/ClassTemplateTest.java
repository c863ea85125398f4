// test: isSmall[1] verified
// test: isSmall[2] assertion
// test: divides[1][1] verified
// test: divides[1][2] assertion
// test: divides[2][1] verified
// test: divides[2][2] verified
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@ParameterizedClass
@ValueSource(ints = {2, 12})
class ClassTemplateTest {
    @Parameter
    int number;

    @Test
    void isSmall() {
        assertTrue(number < 10);
    }

    @ParameterizedTest
    @ValueSource(ints = {2, 3})
    void divides(int divisor) {
        assertEquals(0, number % divisor);
    }
}
