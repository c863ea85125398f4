// expect: verified
// release: 8
// races: none
// The twin of RecyclingStack: a node is never used again, so one on top has never been away.

import heddle.Linearizability;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.atomic.AtomicReference;

public class FreshNodeStack {
    static class Node {
        int value;
        Node next;
    }

    private final AtomicReference<Node> top = new AtomicReference<>();

    void push(int value) {
        Node node = new Node();
        node.value = value;
        do {
            node.next = top.get();
        } while (!top.compareAndSet(node.next, node));
    }

    Integer pop() {
        for (Node head = top.get(); head != null; head = top.get()) {
            if (top.compareAndSet(head, head.next)) {
                return head.value;
            }
        }
        return null;
    }

    public static void main(String[] args) {
        Linearizability.of(FreshNodeStack::new, ArrayDeque<Integer>::new)
                .action("push(1)", stack -> stack.push(1), deque -> deque.push(1))
                .action("push(2)", stack -> stack.push(2), deque -> deque.push(2))
                .operation("pop()", FreshNodeStack::pop, Deque::pollFirst)
                .before(1)
                .check();
    }
}
