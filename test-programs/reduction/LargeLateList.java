// expect: verified
// options: --outcomes
// outcome: 10000 ab
// outcome: 10000 ba
// The list is built after the first thread has started. Its nodes keep their addresses, also when
// they come to hold younger objects, and a second large list takes the place of the first.
public class LargeLateList {
    static class Node {
        Node next;
        StringBuilder notes;
    }

    static Node head, middle;

    static void build() {
        head = null;
        for (int i = 0; i < 10_000; i++) {
            Node node = new Node();
            node.next = head;
            head = node;
            if (i == 5_000) {
                node.notes = middle == null ? null : middle.notes;
                middle = node;
            }
        }
    }

    static synchronized void note(char mark) {
        middle.notes = new StringBuilder(middle.notes == null ? "" : middle.notes).append(mark);
        if (mark == 'b') build();
    }

    public static void main(String[] args) throws InterruptedException {
        Thread first = new Thread(() -> {});
        first.start();
        first.join();
        build();
        Thread other = new Thread(() -> note('a'));
        other.start();
        note('b');
        other.join();
        int length = 0;
        for (Node node = head; node != null; node = node.next) length++;
        System.out.println(length + " " + middle.notes);
    }
}
