// expect: assertion
// options: --strategy dfs
// Symmetric threads each build a large list, whose addresses could not change places with them.
public class SymmetricBuilders {
    static class Node {
        Node next;
    }

    static volatile int count;

    static void work() {
        count = count;
        Node head = null;
        for (int i = 0; i < 5_000; i++) {
            Node node = new Node();
            node.next = head;
            head = node;
        }
        count += head.next == null ? 0 : 1;
        assert head.next != null;
    }

    static void inParallel(int count, Runnable work) throws InterruptedException {
        Thread[] threads = new Thread[count];
        for (int i = 0; i < count; i++) (threads[i] = new Thread(work)).start();
        for (Thread thread : threads) thread.join();
    }

    public static void main(String[] args) throws InterruptedException {
        inParallel(3, SymmetricBuilders::work);
        assert count != 1;
    }
}
