// expect: property
// release: 8
// message: no order of these 4 calls gives their results
// A popped node is used again, so a stalled pop finds "its" node on top: the ABA problem.

import heddle.Linearizability;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.atomic.AtomicReference;

public class RecyclingStack {
    static class Node {
        volatile int value;
        volatile Node next;
    }

    private final AtomicReference<Node> top = new AtomicReference<>();
    private final AtomicReference<Node> spare = new AtomicReference<>();

    void push(int value) {
        Node recycled = spare.getAndSet(null);
        Node node = recycled == null ? new Node() : recycled;
        node.value = value;
        do {
            node.next = top.get();
        } while (!top.compareAndSet(node.next, node));
    }

    Integer pop() {
        for (Node head = top.get(); head != null; head = top.get()) {
            int value = head.value;
            if (top.compareAndSet(head, head.next)) {
                spare.set(head);
                return value;
            }
        }
        return null;
    }

    public static void main(String[] args) {
        Linearizability.of(RecyclingStack::new, ArrayDeque<Integer>::new)
                .action("push(1)", stack -> stack.push(1), deque -> deque.push(1))
                .action("push(2)", stack -> stack.push(2), deque -> deque.push(2))
                .operation("pop()", RecyclingStack::pop, Deque::pollFirst)
                .check();
    }
}
