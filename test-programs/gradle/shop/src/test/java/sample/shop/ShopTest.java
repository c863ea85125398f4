package sample.shop;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.fail;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import heddle.ModelCheck;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import sample.stock.Shelf;

class ShopTest {
    private Shelf front;

    /** No test gets past this without the settings in the build script. */
    @BeforeEach
    void fillTheShelf() throws Exception {
        assertEquals("Corner Shop", System.getProperty("shop.name"));
        assertEquals("EUR", System.getProperty("shop.currency"));
        assertEquals("north", System.getenv("SHOP_BRANCH"));
        front = new Shelf(Integer.parseInt(Files.readString(Path.of("opening-stock.txt")).trim()));
    }

    @Test
    @ModelCheck
    void opposingMovesDeadlock() throws InterruptedException {
        Shelf back = new Shelf(1);
        meanwhile(() -> front.moveOneTo(back), () -> back.moveOneTo(front));
    }

    @Test
    @ModelCheck(strategy = "bfs", maxTime = "5m")
    void aSaleIsLost() throws InterruptedException {
        meanwhile(front::sell, front::sell);
        assertEquals(8, front.items());
    }

    @TestFactory
    @ModelCheck
    List<DynamicTest> deliveriesAddUp() {
        return List.of(dynamicTest("two", () -> {
            meanwhile(front::put, front::put);
            assertEquals(12, front.items());
        }));
    }

    @Test
    @Tag("slow")
    void hasAnExcludedTag() {
        fail();
    }

    @Test
    void isFilteredOut() {
        fail();
    }

    private static void meanwhile(Runnable other, Runnable own) throws InterruptedException {
        Thread thread = new Thread(other);
        thread.start();
        own.run();
        thread.join();
    }
}
