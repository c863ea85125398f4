// expect: assertion
// message: both have claimed it
// release: 11
// Both threads can find the file missing.
import java.io.File;
import java.util.concurrent.FutureTask;

public class CheckThenCreate {
    static boolean claim() throws Exception {
        File marker = new File("claimed");
        if (marker.exists()) {
            return false;
        }
        marker.createNewFile();
        return true;
    }

    public static void main(String[] args) throws Exception {
        FutureTask<Object> other = new FutureTask<>(CheckThenCreate::claim);
        new Thread(other).start();
        assert claim() != (Boolean) other.get() : "both have claimed it";
    }
}
