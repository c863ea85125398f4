// expect: exception
// release: 8
// needs: stall

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

// A reaper that wakes 1 ms after main can clear the map between two of its calls.
public class OneSecondReaper {
    public static void main(String[] args) throws Exception {
        Map<String, String> sessions = new ConcurrentHashMap<>();
        sessions.put("k", "v");
        Thread reaper = new Thread(() -> {
            try {
                Thread.sleep(1000);
                sessions.clear();
            } catch (InterruptedException e) {}
        });
        reaper.start();
        Thread.sleep(999);
        if (sessions.containsKey("k"))
            System.out.println(sessions.get("k").length());
        reaper.join();
    }
}
