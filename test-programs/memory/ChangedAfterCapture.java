// expect: assertion
// release: 8
// needs: reordering

// A lambda vouches for what it captures only as that was when the lambda was made.
public class ChangedAfterCapture {
    static java.util.function.IntSupplier supplier;

    public static void main(String[] args) {
        new Thread(() -> {
            int[] cell = {0};
            java.util.function.IntSupplier made = () -> cell[0];
            cell[0] = 4;
            supplier = made;
        }).start();
        java.util.function.IntSupplier seen = supplier;
        assert seen == null || seen.getAsInt() == 4;
    }
}
