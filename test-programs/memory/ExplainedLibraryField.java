// expect: livelock
// release: 8
// needs: reordering
// The user cannot declare a field of the JDK volatile.
import java.net.HttpCookie;

public class ExplainedLibraryField {
    public static void main(String[] args) throws InterruptedException {
        HttpCookie session = new HttpCookie("session", null);
        Thread client = new Thread(() -> {
            while (session.getValue() == null) {}
        });
        client.start();
        session.setValue("abc");
        client.join();
    }
}
