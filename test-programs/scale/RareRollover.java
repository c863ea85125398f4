// expect: exception
// release: 8
// The window is open once in 5,000 appends, and there are 8 threads of 2,000.
import java.util.ArrayList;
import java.util.List;

public class RareRollover {
    static volatile List<String> segment = new ArrayList<>();
    static int appended;

    static void append(String line) {
        boolean isFull;
        synchronized (RareRollover.class) {
            segment.add(line);
            isFull = ++appended % 5000 == 0;
        }
        if (isFull) {
            segment = null;
            segment = new ArrayList<>();
        }
    }

    public static void main(String[] args) {
        for (int t = 0; t < 8; t++) {
            String name = "writer " + t;
            new Thread(() -> {
                for (int i = 0; i < 2000; i++) {
                    append(name + " line " + i);
                }
            }).start();
        }
    }
}
