// expect: verified
// release: 8
// races: BehindARareSchedule.result

import java.util.concurrent.locks.LockSupport;

// One schedule in thousands leaves the write unordered, and all end in the same state.
public class BehindARareSchedule {
    static final int ROUNDS = 10;
    static volatile int turn;
    static int result;

    static void sleep(long millis) {
        LockSupport.parkNanos(millis * 1_000_000);
    }

    public static void main(String[] args) {
        Object lock = new Object();
        new Thread(() -> {
            int inStep = 0;
            for (int round = 1; round <= ROUNDS; round++) {
                inStep += turn == round ? 1 : 0;
            }
            if (inStep == ROUNDS) {
                result = 1;
            } else {
                synchronized (lock) {
                    result = 1;
                }
            }
        }).start();
        for (int round = 1; round <= ROUNDS; round++) {
            turn = round;
        }
        sleep(2000);
        synchronized (lock) {
            System.out.println(result);
        }
    }
}
