package bank;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.context.SpringBootTest;

@SpringBootTest
class AccountsTest {
    @Autowired Accounts accounts;

    @Test
    void keepsBothDeposits() {
        CompletableFuture.allOf(accounts.deposit(1, 10), accounts.deposit(1, 5)).join();
        assertEquals(15, accounts.balance(1));
    }

    @Test
    void losesAnUpdate() {
        CompletableFuture.allOf(accounts.readAndDeposit(2, 10), accounts.readAndDeposit(2, 5)).join();
        assertEquals(15, accounts.balance(2));
    }
}
