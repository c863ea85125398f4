// expect: verified
// races: int[]
// The same loop runs on private arrays, and at last on an equal one that `main` can write.
public class RaceAfterSharing {
    static final int ROUNDS = 30;
    static volatile int round;
    static final int[] SHARED = new int[2];

    static int sum(int[] cells, int shift) {
        int sum = 0;
        for (int i = 0; i < 5000; i++) sum += i == 3000 ? cells[shift] : i;
        return sum;
    }

    public static void main(String[] args) throws Exception {
        Thread worker = new Thread(() -> {
            for (int i = 0; i < ROUNDS; i++) {
                round = i;
                sum(i < ROUNDS - 1 ? new int[2] : SHARED, 1);
            }
        });
        worker.start();
        if (round == ROUNDS - 1) SHARED[1] = 0;
        worker.join();
    }
}
