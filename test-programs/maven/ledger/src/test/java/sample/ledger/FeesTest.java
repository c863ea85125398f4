package sample.ledger;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.Test;

class FeesTest {
    @Test
    void theModuleProvidesThem() {
        assertEquals(2, Fees.installed().perTransfer());
    }
}
