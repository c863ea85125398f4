// expect: verified
// release: 11
// options: --outcomes
// outcome: ab
// outcome: ba
// A selection may give either of two channels first.
import java.nio.channels.*;

public class OrderOfReadyChannels {
    public static void main(String[] args) throws Exception {
        Selector selector = Selector.open();
        for (String name : new String[] {"a", "b"}) {
            Pipe.open().sink().configureBlocking(false).register(selector, SelectionKey.OP_WRITE, name);
        }
        selector.selectNow(key -> System.out.print(key.attachment()));
    }
}
