// expect: verified
// release: 11
// Only one thread can create a file.
import java.io.File;
import java.util.concurrent.FutureTask;

public class ExclusiveCreate {
    static boolean claim() throws Exception {
        File marker = new File("claimed");
        return marker.createNewFile();
    }

    public static void main(String[] args) throws Exception {
        FutureTask<Object> other = new FutureTask<>(ExclusiveCreate::claim);
        new Thread(other).start();
        assert claim() != (Boolean) other.get() : "both have claimed it";
    }
}
