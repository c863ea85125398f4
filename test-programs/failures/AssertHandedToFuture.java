// expect: assertion
// release: 8
// The worker puts its failure in a future that nobody reads.

import java.util.concurrent.CompletableFuture;

public class AssertHandedToFuture {
    public static void main(String[] args) throws Exception {
        CompletableFuture<Object> done = new CompletableFuture<>();
        new Thread(() -> {
            try {
                assert args.length > 0 : "no arguments";
            } catch (AssertionError failure) {
                done.completeExceptionally(failure);
            }
        }).start();
    }
}
