// expect: same-as-java
// release: 8
// System.arraycopy and clone, with the messages of their failures.
import java.util.Arrays;

public class ArrayCopies {
    public static void main(String[] args) {
        int[] numbers = {1, 2, 3, 4, 5};
        System.arraycopy(numbers, 0, numbers, 1, 4);
        System.out.println(Arrays.toString(numbers.clone()));

        copy("text", 0, numbers, 0, 1);
        copy(numbers, 0, "text", 0, 1);
        copy(numbers, 0, new long[5], 0, 1);
        copy(numbers, 0, new String[5], 0, 1);
        copy(new String[5], 0, numbers, 0, 1);
        copy(numbers, -1, numbers, 0, 1);
        copy(numbers, 0, numbers, -1, 1);
        copy(numbers, 0, numbers, 0, -1);
        copy(numbers, 3, numbers, 0, 3);
        copy(new String[5], 0, new Object[2], 1, Integer.MAX_VALUE);
        copy(new String[5], 0, new Object[2], 1, 2);
        copy(new Integer[] {1}, 0, new String[1], 0, 1);
        String[] partial = new String[3];
        copy(new Object[] {"a", 1, "c"}, 0, partial, 0, 3);
        System.out.println(Arrays.toString(partial));

        try {
            new ArrayCopies().clone();
        } catch (CloneNotSupportedException refused) {
            System.out.println(refused);
        }
    }

    static void copy(Object from, int start, Object to, int at, int count) {
        try {
            System.arraycopy(from, start, to, at, count);
        } catch (RuntimeException refused) {
            System.out.println(refused);
        }
    }
}
