package bank;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.context.annotation.Bean;
import org.springframework.test.context.junit.jupiter.SpringJUnitConfig;

/** Its constructor runs before its context starts, and decides what is in that. */
@SpringJUnitConfig(PreparedTest.Beans.class)
class PreparedTest {
    static class Beans {
        @Bean
        String currency() {
            return System.getProperty("currency", "none");
        }
    }

    @Autowired String currency;

    PreparedTest() {
        System.setProperty("currency", "EUR");
    }

    @Test
    void expectsNoCurrency() {
        assertEquals("none", currency);
    }
}
