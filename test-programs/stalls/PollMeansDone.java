// expect: assertion
// release: 8
// needs: stall

import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;

// The consumer takes a 10 ms silence for the end of the input.
public class PollMeansDone {
    public static void main(String[] args) throws Exception {
        BlockingQueue<Integer> queue = new LinkedBlockingQueue<>();
        Thread producer = new Thread(() -> {
            for (int i = 0; i < 2; i++) {
                long sum = 0;
                for (int j = 0; j < 100; j++)
                    sum += Integer.toString(j).length() > 9 ? 1 : 0;
                queue.add((int) sum);
            }
        });
        producer.start();
        int taken = 0;
        while (queue.poll(10, TimeUnit.MILLISECONDS) != null)
            taken++;
        producer.join();
        assert taken == 2 : "lost " + queue.size();
    }
}
