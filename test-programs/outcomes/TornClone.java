// expect: verified
// release: 8
// options: --outcomes
// outcome: 0 0
// outcome: 0 1
// outcome: 1 0
// outcome: 1 1

// A clone reads one field at a time, so it can have the second write without the first.
public class TornClone {
    static class Base {
        volatile long first;
    }

    static class Pair extends Base implements Cloneable {
        volatile long second;

        Pair copy() throws CloneNotSupportedException {
            return (Pair) clone();
        }
    }

    public static void main(String[] args) throws CloneNotSupportedException {
        Pair original = new Pair();
        new Thread(() -> {
            original.first = 1;
            original.second = 1;
        }).start();
        Pair copy = original.copy();
        System.out.println(copy.first + " " + copy.second);
    }
}
