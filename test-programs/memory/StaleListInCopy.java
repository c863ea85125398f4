// expect: assertion
// release: 8
// needs: reordering

// A concurrent collection reads the list that it copies as its caller would.
public class StaleListInCopy {
    static final java.util.List<String> DATA = new java.util.ArrayList<>();
    static boolean ready;

    public static void main(String[] args) {
        new Thread(() -> {
            DATA.add("a");
            ready = true;
        }).start();
        assert !ready || new java.util.concurrent.CopyOnWriteArrayList<>(DATA).size() == 1;
    }
}
