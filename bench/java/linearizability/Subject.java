import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;

/**
 * A concurrent object with three operations. None is a collection of the JDK, since Lincheck does
 * not look inside those.
 */
public interface Subject {
    int OPERATIONS = 3;

    Object call(int operation);

    static Supplier<Subject> named(String name) {
        switch (name) {
            case "Stack": return Stack::new;
            case "Queue": return Queue::new;
            case "LockedSet": return LockedSet::new;
            case "HastyQueue": return HastyQueue::new;
            case "LoosePair": return LoosePair::new;
            default: throw new IllegalArgumentException(name);
        }
    }

    final class Node {
        final int value;
        final AtomicReference<Node> next;

        Node(int value, Node next) {
            this.value = value;
            this.next = new AtomicReference<>(next);
        }
    }

    /** Treiber's: `pop()`, `push(1)` and `push(2)`. */
    final class Stack implements Subject {
        private final AtomicReference<Node> top = new AtomicReference<>();

        @Override
        public Object call(int operation) {
            while (true) {
                Node old = top.get();
                if (operation > 0) {
                    if (top.compareAndSet(old, new Node(operation, old))) return null;
                } else if (old == null) {
                    return null;
                } else if (top.compareAndSet(old, old.next.get())) {
                    return old.value;
                }
            }
        }
    }

    /** Michael and Scott's: `poll()`, `offer(1)` and `offer(2)`. */
    class Queue implements Subject {
        final AtomicReference<Node> head = new AtomicReference<>(new Node(0, null));
        final AtomicReference<Node> tail = new AtomicReference<>(head.get());

        @Override
        public Object call(int operation) {
            return operation == 0 ? poll() : offer(new Node(operation, null));
        }

        boolean offer(Node node) {
            while (true) {
                Node last = tail.get();
                Node next = last.next.get();
                if (next != null) {
                    tail.compareAndSet(last, next);
                } else if (last.next.compareAndSet(null, node)) {
                    tail.compareAndSet(last, node);
                    return true;
                }
            }
        }

        Integer poll() {
            while (true) {
                Node first = head.get();
                Node next = first.next.get();
                if (next == null) return null;
                if (advance(first, next)) return next.value;
            }
        }

        boolean advance(Node first, Node next) {
            return head.compareAndSet(first, next);
        }
    }

    /** Two polls can take one element. */
    final class HastyQueue extends Queue {
        @Override
        boolean advance(Node first, Node next) {
            head.set(next);
            return true;
        }
    }

    /** `contains(1)` takes no lock, and `add(1)` and `remove(1)` do. */
    final class LockedSet implements Subject {
        private final ReentrantLock lock = new ReentrantLock();
        private volatile boolean has;

        @Override
        public Object call(int operation) {
            if (operation == 0) return has;
            lock.lock();
            try {
                boolean had = has;
                has = operation == 1;
                return had != has;
            } finally {
                lock.unlock();
            }
        }
    }

    /** `difference()` can miss one increment and see a later one. */
    final class LoosePair implements Subject {
        private final AtomicInteger left = new AtomicInteger(), right = new AtomicInteger();

        @Override
        public Object call(int operation) {
            if (operation == 0) return left.get() - right.get();
            return (operation == 1 ? left : right).incrementAndGet();
        }
    }
}
