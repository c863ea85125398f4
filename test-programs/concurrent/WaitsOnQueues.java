// expect: deadlock
// release: 8
// The report tells an empty queue from a full one, and a queue from a deque.

import java.util.concurrent.*;

public class WaitsOnQueues {
    static final BlockingQueue<String> inbox = new LinkedBlockingQueue<>();
    static final BlockingQueue<String> outbox = new ArrayBlockingQueue<>(1);
    static final BlockingDeque<String> jobs = new LinkedBlockingDeque<>();
    static final BlockingDeque<String> history = new LinkedBlockingDeque<>(1);
    static final TransferQueue<String> counter = new LinkedTransferQueue<>();

    public static void main(String[] args) throws Exception {
        outbox.put("letter");
        history.put("page");
        start(() -> outbox.put("parcel"));
        start(jobs::takeLast);
        start(() -> history.putFirst("cover"));
        start(() -> counter.transfer("coin"));
        inbox.take();
    }

    interface Wait {
        void run() throws Exception;
    }

    static void start(Wait wait) throws InterruptedException {
        new Thread(() -> {
            try {
                wait.run();
            } catch (Exception e) {
                throw new IllegalStateException(e);
            }
        }).start();
        Thread.sleep(1000);
    }
}
