// expect: assertion
// options: --strategy bfs
// Fails in one way if the main thread comes first, and in another if it comes second.
public class TwoFailures {
    static volatile boolean done;

    public static void main(String[] args) {
        new Thread(() -> done = true).start();
        assert done : "early";
        throw new IllegalStateException("late");
    }
}
