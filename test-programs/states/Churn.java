// expect: verified
// release: 8
// Threads relink a list, swap in arrays of several sizes and keep parts of them on their stacks.
public class Churn {
    static class Node {
        volatile Node next;
        volatile long[] payload;
    }

    static volatile Node head = new Node();

    static void churn(int depth, int size, Node kept) {
        if (depth == 0) {
            return;
        }
        Node node = new Node();
        node.payload = new long[size * depth];
        node.next = depth % 2 == 0 ? head : kept;
        head = node;
        churn(depth - 1, size, node);
        long[] payload = node.payload;
        payload[payload.length - 1] = -depth;
        node.next = null;
    }

    public static void main(String[] args) throws Exception {
        new Thread(() -> churn(2, 100, null)).start();
        churn(3, 1, null);
    }
}
