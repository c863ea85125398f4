// expect: verified
// options: --without long-turns --outcomes
// outcome: 0
// outcome: 2
// races: none
import java.util.concurrent.atomic.LongAdder;

/** The look that finds out whether a sum overlaps an update is no access of the program's. */
public class OverlappingSums {
    public static void main(String[] args) {
        LongAdder adder = new LongAdder();
        new Thread(() -> adder.add(2)).start();
        System.out.println(adder.sum());
    }
}
