import org.junit.jupiter.api.Test;

class CTest {
    @Test
    void fails() {
        throw new AssertionError("must be seen");
    }
}
