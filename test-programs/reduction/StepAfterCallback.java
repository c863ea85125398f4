// expect: verified
// release: 8
// options: --outcomes
// outcome: null
// outcome: true
// The function's last act is a step of its own, and the map stores its result only after that.
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;

public class StepAfterCallback {
    public static void main(String[] args) {
        ConcurrentLinkedQueue<String> queue = new ConcurrentLinkedQueue<>();
        ConcurrentHashMap<String, Boolean> map = new ConcurrentHashMap<>();
        new Thread(() -> map.computeIfAbsent("sent", key -> queue.offer(key))).start();
        while (queue.poll() == null) {
            // spin
        }
        System.out.println(map.get("sent"));
    }
}
