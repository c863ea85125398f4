// expect: property
// release: 8
// message: no order of these 3 calls gives their results
// ArrayDeque is not safe for threads.

import heddle.Linearizability;
import java.util.ArrayDeque;
import java.util.Queue;

public class UnguardedDeque {
    public static void main(String[] args) {
        Linearizability.of(ArrayDeque<Integer>::new)
                .operation("offer(1)", queue -> queue.offer(1))
                .operation("poll()", Queue::poll)
                .operation("peek()", Queue::peek)
                .check();
    }
}
