// expect: deadlock
// release: 9
// The report says what a thread waits for in a completion service, a task or a publisher.

import java.util.concurrent.*;

public class WaitsOnTasks {
    static final CompletionService<String> finished = new ExecutorCompletionService<>(Runnable::run);
    static final ForkJoinTask<String> neverForked = ForkJoinTask.adapt(() -> "sum");
    static final SubmissionPublisher<String> news = new SubmissionPublisher<>(task -> {}, 1);

    public static void main(String[] args) throws Exception {
        news.consume(item -> {});
        start(neverForked::join);
        start(() -> {
            while (true) news.submit("item");
        });
        finished.take();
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
