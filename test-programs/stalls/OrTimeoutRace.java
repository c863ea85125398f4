// expect: exception
// release: 9
// options: --processors 2
// needs: stall

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

// orTimeout(1 ms) can fire before a quick task has completed.
public class OrTimeoutRace {
    public static void main(String[] args) throws Exception {
        System.out.println(CompletableFuture.supplyAsync(() -> 42).orTimeout(100, TimeUnit.MICROSECONDS).join());
    }
}
