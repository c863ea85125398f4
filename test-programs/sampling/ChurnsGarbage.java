// expect: verified
// Collections in the middle of an execution keep what the base, a stack or a late literal holds.

import java.util.ArrayDeque;

public class ChurnsGarbage {
    static final ArrayDeque<int[]> kept = new ArrayDeque<>();

    static void churn() {
        int[] own = {7};
        for (int i = 0; i < 3000; i++) {
            int[] block = new int[500];
            block[499] = i;
            kept.add(block);
            if (kept.size() > 20) assert kept.remove()[499] == i - 20;
            if (i == 1500) assert "a late literal".length() == 14;
            if (i == 2999) assert "a late literal".endsWith("literal") && own[0] == 7;
        }
    }

    public static void main(String[] args) throws Exception {
        Thread worker = new Thread(ChurnsGarbage::churn);
        worker.start();
        worker.join();
    }
}
