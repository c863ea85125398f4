// expect: incomplete
// release: 8
// options: --strategy pos --walks 5
// After they have started, four threads each build 50 chains and splice them into one shared list.
// Argument: the nodes of a chain, 100 by default.
public class Linked {
    static final class Node {
        int value;
        Node next;
    }

    static Node head;

    public static void main(String[] args) throws InterruptedException {
        int length = args.length > 0 ? Integer.parseInt(args[0]) : 100;
        head = null;
        Object lock = new Object();
        Thread[] threads = new Thread[4];
        for (int t = 0; t < threads.length; t++) {
            int id = t;
            threads[t] = new Thread(() -> {
                for (int i = 0; i < 50; i++) {
                    Node last = new Node();
                    Node first = last;
                    for (int j = 1; j < length; j++) {
                        Node node = new Node();
                        node.value = id * 1000 + j;
                        node.next = first;
                        first = node;
                    }
                    synchronized (lock) {
                        last.next = head;
                        head = first;
                    }
                }
            });
            threads[t].start();
        }
        for (Thread thread : threads) {
            thread.join();
        }
        int count = 0;
        for (Node node = head; node != null; node = node.next) {
            count++;
        }
        assert count == 200 * length;
    }
}
