// expect: incomplete
// release: 8
// message: values

import java.util.Random;
import java.util.Set;
import java.util.TreeSet;

// A loop that wants more distinct numbers than a draw has choices still ends.
public class DistinctDraws {
    public static void main(String[] args) {
        Random random = new Random();
        Set<Integer> numbers = new TreeSet<>();
        while (numbers.size() < 4) {
            numbers.add(random.nextInt(1000));
        }
    }
}
