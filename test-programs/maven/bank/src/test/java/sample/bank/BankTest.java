package sample.bank;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.fail;

import heddle.ModelCheck;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import sample.ledger.Account;

@ModelCheck(strategy = "dfs")
class BankTest {
    private Account alice;
    private Account bob;

    /** No test gets past this without the settings in the POM. */
    @BeforeEach
    void openAccounts() throws Exception {
        assertEquals("First Bank", System.getProperty("bank.name"));
        assertEquals("EUR", System.getProperty("bank.currency"));
        assertEquals("north", System.getenv("BANK_BRANCH"));
        ArrayList.class.getDeclaredField("size").setAccessible(true);
        alice = new Account(Integer.parseInt(Files.readString(Path.of("opening-balance.txt")).trim()));
        bob = new Account(0);
    }

    @Test
    void opposingTransfersDeadlock() throws InterruptedException {
        together(() -> alice.transferTo(bob, 1), () -> bob.transferTo(alice, 1));
    }

    @Test
    void depositsAddUp() throws InterruptedException {
        together(() -> alice.deposit(1), () -> alice.deposit(2));
        assertEquals(103, alice.balance());
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void interestIsLostWithoutTheLock(boolean locks) throws InterruptedException {
        together(() -> alice.deposit(1), locks ? () -> alice.deposit(2) : () -> alice.addInterest(2));
        assertEquals(103, alice.balance());
    }

    @Test
    @ModelCheck(maxStates = 2)
    void hasTooSmallABudget() throws InterruptedException {
        together(() -> bob.deposit(1), () -> bob.deposit(2));
    }

    @Test
    @Tag("slow")
    void hasAnExcludedTag() {
        fail();
    }

    private static void together(Runnable first, Runnable second) throws InterruptedException {
        List<Thread> threads = List.of(new Thread(first), new Thread(second));
        threads.forEach(Thread::start);
        for (Thread thread : threads) {
            thread.join();
        }
    }
}
