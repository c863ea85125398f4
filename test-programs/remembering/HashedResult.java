// expect: verified
// options: --outcomes
// outcome: true
// The computation is the same each time, but the identity hash of its object is not.
import java.util.HashSet;
import java.util.Set;

public class HashedResult {
    static final int ROUNDS = 200;
    static volatile int round;
    static final Set<Integer> hashes = new HashSet<>();

    static int hash() {
        int sum = 0;
        for (int i = 0; i < 3000; i++) sum += i;
        sum += new Object().hashCode();
        for (int i = 0; i < 3000; i++) sum += i;
        return sum;
    }

    public static void main(String[] args) throws Exception {
        Thread worker = new Thread(() -> {
            for (int i = 0; i < ROUNDS; i++) {
                round = i;
                hashes.add(hash());
            }
        });
        worker.start();
        worker.join();
        System.out.println(hashes.size() == ROUNDS);
    }
}
