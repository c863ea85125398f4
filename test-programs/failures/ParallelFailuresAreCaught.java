// expect: verified
// release: 8
// Of two failures in a parallel stream the program hears one, and the other finds the task done.

import java.util.Arrays;

public class ParallelFailuresAreCaught {
    public static void main(String[] args) throws Exception {
        try {
            Arrays.asList("one", "two").parallelStream().forEach(Integer::parseInt);
        } catch (NumberFormatException expected) {
            System.out.println("no number");
        }
    }
}
