// expect: property
// message: never negative
// With one thread, nothing else would end the turn between the two writes.
import heddle.Verify;

public class BrokenAlone {
    static class Node {
        int[] values = new int[2];
    }

    static Node head = new Node();

    public static void main(String[] args) {
        Verify.invariant("never negative", () -> head.values[1] >= 0);
        Node next = new Node();
        head = next;
        next.values[1] = -1;
        next.values[1] = 0;
    }
}
