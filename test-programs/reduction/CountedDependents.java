// expect: assertion
import java.util.concurrent.CompletableFuture;

/** A waiter can push itself onto a future that has just been completed, and be counted there. */
public class CountedDependents {
    public static void main(String[] args) {
        CompletableFuture<Integer> future = new CompletableFuture<>();
        new Thread(future::join).start();
        future.complete(1);
        assert future.getNumberOfDependents() == 0;
    }
}
