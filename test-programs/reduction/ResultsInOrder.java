// expect: verified
// options: --outcomes
// outcome: 012
// outcome: 021
// outcome: 102
// outcome: 120
// outcome: 201
// outcome: 210
import java.util.ArrayList;
import java.util.List;

/** Every arrangement of like threads is an outcome of its own. Main reads between the joins. */
public class ResultsInOrder {
    static int next;

    static class Task implements Runnable {
        int ticket;

        @Override
        public void run() {
            synchronized (ResultsInOrder.class) {
                ticket = next++;
            }
        }
    }

    public static void main(String[] args) throws Exception {
        List<Task> tasks = new ArrayList<>();
        List<Thread> threads = new ArrayList<>();
        for (int i = 0; i < 3; i++) {
            tasks.add(new Task());
            threads.add(new Thread(tasks.get(i)));
            threads.get(i).start();
        }
        StringBuilder tickets = new StringBuilder();
        for (int i = 2; i >= 0; i--) {
            threads.get(i).join();
            tickets.append(tasks.get(i).ticket);
        }
        System.out.println(tickets);
    }
}
