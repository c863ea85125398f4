// expect: assertion
// release: 8
// message: after the work
// A loop that counts its rounds until a deadline ends, though no state of it repeats.
public class WorkUntilDeadline {
    public static void main(String[] args) throws Exception {
        long end = System.currentTimeMillis() + 50;
        long rounds = 0;
        while (System.currentTimeMillis() < end) {
            rounds++;
        }
        assert rounds == 0 : "after the work";
    }
}
