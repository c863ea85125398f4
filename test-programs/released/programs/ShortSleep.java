// expect: assertion
import java.util.concurrent.CompletableFuture;

public class ShortSleep {
    static final CompletableFuture<String> reply = new CompletableFuture<>();

    public static void main(String[] args) throws InterruptedException {
        new Thread(() -> reply.complete("pong")).start();
        Thread.sleep(10);
        assert reply.isDone() : "the sleep was too short";
    }
}
