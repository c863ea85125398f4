// expect: verified
// options: --outcomes
// outcome: 3000 6000
// The arrays are equal in every call, but in the last they are one.
public class AliasedArguments {
    static final int ROUNDS = 300;
    static volatile int round;
    static int apart, together;

    static int count(int[] one, int[] other) {
        int delay = 0;
        for (int i = 0; i < 1000; i++) delay += i;
        for (int i = 0; i < 3000; i++) {
            one[0]++;
            other[0]++;
        }
        return delay > 0 ? one[0] : 0;
    }

    public static void main(String[] args) throws Exception {
        Thread worker = new Thread(() -> {
            for (int i = 0; i < ROUNDS; i++) {
                round = i;
                int[] one = new int[1];
                int counted = count(one, i < ROUNDS - 1 ? new int[1] : one);
                if (i < ROUNDS - 1) apart = counted;
                else together = counted;
            }
        });
        worker.start();
        worker.join();
        System.out.println(apart + " " + together);
    }
}
