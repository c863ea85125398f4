package sample.bank;

import static org.junit.jupiter.api.Assertions.fail;

import org.junit.jupiter.api.Test;

class BankIT {
    @Test
    void isNotNamedAsSurefireExpects() {
        fail();
    }
}
