// expect: verified
// The queues and deques.

import static java.util.concurrent.TimeUnit.SECONDS;

import java.util.Collections;
import java.util.Deque;
import java.util.Queue;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.LinkedTransferQueue;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.TransferQueue;

class Queues extends Scenarios {
    static Object handOver(BlockingQueue<Integer> queue) throws Exception {
        Party consumer = call(() -> queue.poll(1, SECONDS));
        return all(queue.offer(1), queue.size(), consumer.result());
    }

    static Object interrupt(BlockingQueue<Integer> queue) throws Exception {
        Party consumer = call(() -> flagged(queue.take()));
        consumer.interrupt();
        return all(queue.offer(1, 1, SECONDS), consumer.result(), queue.poll());
    }

    static Object pollInterrupted(BlockingQueue<Integer> queue) throws Exception {
        Thread.currentThread().interrupt();
        return flagged(queue.poll(1, SECONDS));
    }

    // scenario: 50 states
    // scenario: 100 states, any timeout
    static Object linked() throws Exception {
        return handOver(new LinkedBlockingQueue<>(1));
    }

    // scenario: 50 states
    // scenario: 100 states, any timeout
    static Object linkedFull() throws Exception {
        BlockingQueue<Integer> queue = new LinkedBlockingQueue<>(1);
        queue.add(1);
        Party producer = call(() -> queue.offer(2, 1, SECONDS));
        return all(queue.poll(), queue.size(), producer.result());
    }

    // scenario: 100 states
    static Object linkedInterrupted() throws Exception {
        return interrupt(new LinkedBlockingQueue<>(1));
    }

    // scenario: 100 states
    // scenario: 150 states, any timeout
    // scenario: 450 states, fair
    static Object array() throws Exception {
        return handOver(new ArrayBlockingQueue<>(1, fair));
    }

    // scenario: 100 states
    // scenario: 400 states, fair
    static Object arrayInterrupted() throws Exception {
        return interrupt(new ArrayBlockingQueue<>(1, fair));
    }

    // scenario: 50 states
    // scenario: 100 states, any timeout
    // scenario: 50 states, fair
    static Object synchronous() throws Exception {
        return handOver(new SynchronousQueue<>(fair));
    }

    // scenario: 100 states
    // scenario: 100 states, fair
    static Object synchronousWithdrawn() throws Exception {
        BlockingQueue<Integer> queue = new SynchronousQueue<>(fair);
        Party consumer = call(() -> pollInterrupted(queue));
        return all(queue.offer(1), consumer.result());
    }

    // scenario: 200 states
    // scenario: 200 states, fair
    static Object synchronousInterrupted() throws Exception {
        return interrupt(new SynchronousQueue<>(fair));
    }

    // scenario: 300 states
    // scenario: 1100 states, any timeout
    static Object transfer() throws Exception {
        TransferQueue<Integer> queue = new LinkedTransferQueue<>();
        Party consumer = call(() -> queue.poll(1, SECONDS));
        return all(queue.hasWaitingConsumer(), queue.tryTransfer(1), queue.tryTransfer(2, 2, SECONDS), consumer.result());
    }

    // scenario: 150 states
    static Object transferWithdrawn() throws Exception {
        TransferQueue<Integer> queue = new LinkedTransferQueue<>();
        Party consumer = call(() -> all(queue.poll(0, SECONDS), pollInterrupted(queue)));
        return all(queue.tryTransfer(1), consumer.result());
    }

    // On some JDKs the poll that loses the first element finds none.
    // scenario: 200 states
    static Object transferContended() throws Exception {
        Queue<Integer> queue = new LinkedTransferQueue<>(Collections.singleton(1));
        Party other = call(() -> all(queue.offer(2), queue.poll()));
        return all(queue.poll(), other.result());
    }

    // scenario: 150 states
    static Object transferInterrupted() throws Exception {
        return interrupt(new LinkedTransferQueue<>());
    }

    // scenario: 200 states
    static Object lockFree() throws Exception {
        Queue<Integer> queue = new ConcurrentLinkedQueue<>(Collections.singleton(1));
        Party other = call(() -> all(queue.poll(), queue.offer(2)));
        return all(queue.size(), queue.poll(), queue.isEmpty(), other.result());
    }

    // scenario: 150 states
    static Object lockFreeDeque() throws Exception {
        Deque<Integer> deque = new ConcurrentLinkedDeque<>(Collections.singleton(1));
        Party other = call(() -> all(deque.offerFirst(2), deque.peekLast()));
        return all(deque.pollFirst(), other.result(), deque);
    }

    /** The consumer has begun to wait, and is interrupted once the queue shows an element. */
    // scenario: 300 states
    static Object linkedInterruptedBeforeSignal() throws Exception {
        BlockingQueue<Integer> queue = new LinkedBlockingQueue<>();
        Party consumer = call(queue::take);
        Thread.sleep(2000);
        call(() -> queue.add(1));
        if (!queue.isEmpty()) {
            consumer.interrupt();
        }
        return consumer.result();
    }
}
