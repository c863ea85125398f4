// expect: incomplete
// release: 8
// message: load buffering

// Each write can overtake the read before it, which no search tries.
public class LoadBuffering {
    static int left, right;

    public static void main(String[] args) throws Exception {
        int[] seen = new int[1];
        Thread other = new Thread(() -> {
            seen[0] = left;
            right = 1;
        });
        other.start();
        int own = right;
        left = 1;
        other.join();
        assert own + seen[0] < 2;
    }
}
