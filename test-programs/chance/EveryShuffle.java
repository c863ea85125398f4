// expect: verified
// release: 8
// options: --outcomes
// outcome: [1, 2, 3]
// outcome: [1, 3, 2]
// outcome: [2, 1, 3]
// outcome: [2, 3, 1]
// outcome: [3, 1, 2]
// outcome: [3, 2, 1]

import java.util.Arrays;
import java.util.Collections;
import java.util.List;

// A shuffle gives every order.
public class EveryShuffle {
    public static void main(String[] args) {
        List<Integer> list = Arrays.asList(1, 2, 3);
        Collections.shuffle(list);
        System.out.println(list);
    }
}
