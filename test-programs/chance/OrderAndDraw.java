// expect: assertion
// release: 9

import java.util.Random;
import java.util.Set;

// An order and a draw can fail together, whichever order the proof has.
public class OrderAndDraw {
    public static void main(String[] args) throws Exception {
        boolean isFirst = Set.of("id", "name").iterator().next().equals("id");
        assert !(isFirst && new Random().nextInt(5) == 3);
    }
}
