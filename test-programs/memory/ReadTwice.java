// expect: exception
// release: 8
// needs: reordering

// The second of two plain reads can see an earlier write than the first.
public class ReadTwice {
    static String name;

    public static void main(String[] args) {
        new Thread(() -> name = "ready").start();
        if (name != null) {
            name.length();
        }
    }
}
