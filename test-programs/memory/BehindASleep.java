// expect: assertion
// release: 8
// needs: reordering
// races: BehindASleep.result

import java.util.ArrayList;
import java.util.List;

// Neither a sleep nor a class that builds only its own constants orders the write before the read.
public class BehindASleep {
    static class Names {
        static final List<String> ALL = new ArrayList<>();
    }

    static int result;

    public static void main(String[] args) throws Exception {
        new Thread(() -> {
            result = 42;
            Names.ALL.size();
        }).start();
        Thread.sleep(2000);
        Names.ALL.size();
        assert result == 42;
    }
}
