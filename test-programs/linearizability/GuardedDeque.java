// expect: verified
// release: 8
// races: none
// The twin of UnguardedDeque. An exception, here that of remove(), is a result like any other.

import heddle.Linearizability;
import java.util.ArrayDeque;
import java.util.Queue;

public class GuardedDeque {
    private final Queue<Integer> items = new ArrayDeque<>();

    synchronized boolean offer(int item) {
        return items.offer(item);
    }

    synchronized Integer remove() {
        return items.remove();
    }

    synchronized Object[] toArray() {
        return items.toArray();
    }

    public static void main(String[] args) {
        Linearizability.of(GuardedDeque::new)
                .operation("offer(1)", queue -> queue.offer(1))
                .operation("remove()", GuardedDeque::remove)
                .operation("toArray()", GuardedDeque::toArray)
                .check();
    }
}
