// expect: deadlock
// release: 11
// message: waits in a selector that watches no channel
// A selection that is under way does not see a new key.
import java.nio.ByteBuffer;
import java.nio.channels.*;
import java.util.concurrent.FutureTask;

public class RegistersWithoutWakeup {
    public static void main(String[] args) throws Exception {
        Selector selector = Selector.open();
        Pipe pipe = Pipe.open();
        pipe.source().configureBlocking(false);
        pipe.sink().write(ByteBuffer.allocate(1));
        FutureTask<Void> loop = new FutureTask<>(() -> {
            while (selector.select() == 0) {}
            return null;
        });
        new Thread(loop, "loop").start();
        pipe.source().register(selector, SelectionKey.OP_READ);
        loop.get();
    }
}
