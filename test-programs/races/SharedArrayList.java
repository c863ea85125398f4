// expect: race
// release: 8
// options: --races error
// message: java.util.A
// A race inside a collection that is not thread-safe is the user's.
import java.util.ArrayList;
import java.util.List;

public class SharedArrayList {
    public static void main(String[] args) throws Exception {
        List<String> names = new ArrayList<>();
        Thread worker = new Thread(() -> names.add("warp"));
        worker.start();
        names.isEmpty();
        worker.join();
    }
}
