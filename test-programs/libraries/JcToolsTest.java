// test: manyProducers verified
// test: twoProducersOnAQueueForOne assertion
// test: aQueuePublishesItsElements verified
// test: aRingForOneKeepsItsOrder verified
// test: aRingForManyLosesNothing verified
// test: oneThreadPutsFirst verified
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.Map;
import java.util.Queue;
import java.util.concurrent.atomic.AtomicInteger;
import org.jctools.maps.NonBlockingHashMap;
import org.jctools.queues.MpscArrayQueue;
import org.jctools.queues.MpscLinkedQueue;
import org.jctools.queues.SpscArrayQueue;
import org.junit.jupiter.api.Test;

class JcToolsTest {
    static void offerFromTwoThreads(Queue<Integer> queue) throws Exception {
        Threads.together(() -> queue.offer(1), () -> queue.offer(2));
        assertEquals(2, queue.size());
        assertEquals(3, queue.poll() + queue.poll());
    }

    @Test
    void manyProducers() throws Exception {
        offerFromTwoThreads(new MpscArrayQueue<>(4));
        offerFromTwoThreads(new MpscLinkedQueue<>());
    }

    @Test
    void twoProducersOnAQueueForOne() throws Exception {
        offerFromTwoThreads(new SpscArrayQueue<>(4));
    }

    static class Message {
        int text;
    }

    @Test
    void aQueuePublishesItsElements() throws Exception {
        Queue<Message> queue = new SpscArrayQueue<>(4);
        Threads.together(() -> {
            Message message = new Message();
            message.text = 7;
            queue.offer(message);
        }, () -> {
            Message message;
            while ((message = queue.poll()) == null) {
                Thread.onSpinWait();
            }
            assertEquals(7, message.text);
        });
    }

    static void send(Queue<Message> queue, int... texts) {
        for (int text : texts) {
            Message message = new Message();
            message.text = text;
            while (!queue.offer(message)) {}
        }
    }

    static int receive(Queue<Message> queue) {
        Message message;
        while ((message = queue.poll()) == null) {}
        return message.text;
    }

    @Test
    void aRingForOneKeepsItsOrder() throws Exception {
        Queue<Message> queue = new SpscArrayQueue<>(4);
        Threads.together(() -> send(queue, 1, 2, 3, 4, 5), () -> {
            for (int text = 1; text <= 5; text++) {
                assertEquals(text, receive(queue));
            }
        });
    }

    @Test
    void aRingForManyLosesNothing() throws Exception {
        Queue<Message> queue = new MpscArrayQueue<>(2);
        new Thread(() -> send(queue, 1, 2)).start();
        new Thread(() -> send(queue, 4)).start();
        assertEquals(7, receive(queue) + receive(queue) + receive(queue));
    }

    @Test
    void oneThreadPutsFirst() throws Exception {
        Map<String, Integer> map = new NonBlockingHashMap<>();
        AtomicInteger winners = new AtomicInteger();
        Threads.twice(() -> winners.addAndGet(map.putIfAbsent("key", 1) == null ? 1 : 0));
        assertEquals(1, winners.get());
    }
}
