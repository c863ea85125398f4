// expect: verified
// release: 8
// options: --outcomes
// races: ReflectiveUpdates.count int[]
// outcome: 1 1
// outcome: 1 2
// outcome: 2 1
// outcome: 2 2
// Accesses through Field and Array race, and lose updates, as direct ones do.
import java.lang.reflect.Array;
import java.lang.reflect.Field;

public class ReflectiveUpdates {
    static final int[] CELLS = new int[1];
    static int count;

    static void increment() {
        try {
            Field field = ReflectiveUpdates.class.getDeclaredField("count");
            field.setInt(null, field.getInt(null) + 1);
            Array.setInt(CELLS, 0, Array.getInt(CELLS, 0) + 1);
        } catch (ReflectiveOperationException e) {
            throw new AssertionError(e);
        }
    }

    public static void main(String[] args) throws InterruptedException {
        Thread other = new Thread(ReflectiveUpdates::increment);
        other.start();
        increment();
        other.join();
        System.out.println(count + " " + CELLS[0]);
    }
}
