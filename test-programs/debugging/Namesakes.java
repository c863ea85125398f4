// expect: deadlock
// Only numbers tell the nodes apart, and the two that matter are the last to be made.
import java.util.ArrayDeque;
import java.util.Deque;

public class Namesakes {
    static class Node {
        int uses;
    }

    static final Deque<Node> nodes = new ArrayDeque<>();

    static void cross() {
        Node held;
        Node wanted;
        synchronized (nodes) {
            held = nodes.removeLast();
            wanted = nodes.removeLast();
            nodes.add(held);
            nodes.add(wanted);
        }
        synchronized (held) {
            synchronized (wanted) {
                wanted.uses++;
            }
        }
    }

    public static void main(String[] args) {
        for (int i = 0; i < 5; i++) {
            nodes.add(new Node());
        }
        new Thread(Namesakes::cross, "other").start();
        cross();
    }
}
