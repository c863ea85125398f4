// expect: verified
// release: 8
// races: none
// The real code of ConcurrentLinkedQueue, with a switch before each of its volatile accesses.

import heddle.Linearizability;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;

public class LinkedQueue {
    public static void main(String[] args) {
        Linearizability.of(ConcurrentLinkedQueue::new)
                .operation("offer(1)", queue -> queue.offer(1))
                .operation("offer(2)", queue -> queue.offer(2))
                .operation("poll()", Queue::poll)
                .operation("peek()", Queue::peek)
                .threads(2)
                .calls(2)
                .check();
    }
}
