// expect: exception
// release: 8
// needs: stall

// The clock can pass the deadline between the check and the subtraction.
public class DeadlineGoesNegative {
    public static void main(String[] args) throws Exception {
        long deadline = System.currentTimeMillis() + 1;
        while (System.currentTimeMillis() < deadline) {
            Thread.yield();
            Thread.sleep(deadline - System.currentTimeMillis());
        }
    }
}
