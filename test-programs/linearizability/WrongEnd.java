// expect: property
// release: 8
// message: poll() -> 2
// Safe for threads, and a stack where the reference is a queue.

import heddle.Linearizability;
import java.util.LinkedList;
import java.util.Queue;
import java.util.Stack;

public class WrongEnd {
    public static void main(String[] args) {
        Linearizability.of(Stack<Integer>::new, LinkedList<Integer>::new)
                .action("add(1)", stack -> stack.add(1), queue -> queue.add(1))
                .action("add(2)", stack -> stack.add(2), queue -> queue.add(2))
                .operation("poll()", stack -> stack.isEmpty() ? null : stack.pop(), Queue::poll)
                .threads(1)
                .calls(3)
                .check();
    }
}
