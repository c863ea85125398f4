// test: onlyTheLastLooks assertion
// The counter seems idle for seven repetitions, yet it is what makes each differ from the last.
import static org.junit.jupiter.api.Assertions.assertTrue;

import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.TestInfo;

class CountingRepetitionTest {
    static int calls;
    static volatile boolean isBusy;

    static synchronized void call() {
        calls++;
    }

    @RepeatedTest(8)
    void onlyTheLastLooks(TestInfo info) throws InterruptedException {
        Thread other = new Thread(() -> {
            call();
            isBusy = true;
            isBusy = false;
        });
        other.start();
        call();
        isBusy = false;
        other.join();
        if (info.getDisplayName().contains("8 of")) assertTrue(calls < 16);
    }
}
