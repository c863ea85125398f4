package sample.bank;

import static org.junit.jupiter.api.Assertions.fail;

import org.junit.jupiter.api.Test;

class ManualTest {
    @Test
    void isExcluded() {
        fail();
    }
}
