// expect: verified
// options: --outcomes
// outcome: 0
// outcome: 6000
// The table may change before the last round, which reads it and a private copy of it.
public class ChangedInput {
    static final int ROUNDS = 100;
    static volatile int round;
    static final int[] TABLE = new int[4];
    static final Object LOCK = new Object();
    static int last;

    static int sum(int[] table) {
        int sum = 0;
        for (int i = 0; i < 12_000; i++) sum += table[i & 3];
        return sum;
    }

    public static void main(String[] args) throws Exception {
        Thread worker = new Thread(() -> {
            for (int i = 0; i < ROUNDS; i++) {
                round = i;
                synchronized (LOCK) {
                    last = sum(TABLE.clone()) + sum(TABLE);
                }
            }
        });
        worker.start();
        synchronized (LOCK) {
            TABLE[3] = round == ROUNDS - 1 ? 1 : 0;
        }
        worker.join();
        System.out.println(last);
    }
}
