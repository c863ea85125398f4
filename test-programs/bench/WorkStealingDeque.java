// expect: verified
// release: 8
// args: 2 3
// Chase and Lev's deque: its owner pushes and takes, and thieves steal. Arguments: thieves, tasks.
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReferenceArray;

public class WorkStealingDeque {
    static class Task {
        int runs;
    }

    private final AtomicReferenceArray<Task> slots = new AtomicReferenceArray<>(8);
    private final AtomicInteger top = new AtomicInteger();
    private volatile int bottom;

    void push(Task task) {
        int end = bottom;
        slots.set(end % slots.length(), task);
        bottom = end + 1;
    }

    Task take() {
        int end = bottom - 1;
        bottom = end;
        int start = top.get();
        if (start > end) {
            bottom = start;
            return null;
        }
        Task task = slots.get(end % slots.length());
        if (start == end) {
            task = top.compareAndSet(start, start + 1) ? task : null;
            bottom = start + 1;
        }
        return task;
    }

    Task steal() {
        int start = top.get();
        if (start >= bottom) {
            return null;
        }
        Task task = slots.get(start % slots.length());
        return top.compareAndSet(start, start + 1) ? task : null;
    }

    static class Thief extends Thread {
        private final WorkStealingDeque deque;

        Thief(WorkStealingDeque deque) {
            this.deque = deque;
        }

        @Override
        public void run() {
            for (int attempt = 0; attempt < 2; attempt++) {
                Task task = deque.steal();
                if (task != null) {
                    task.runs++;
                }
            }
        }
    }

    public static void main(String[] args) throws InterruptedException {
        WorkStealingDeque deque = new WorkStealingDeque();
        Task[] tasks = new Task[Integer.parseInt(args[1])];
        for (int i = 0; i < tasks.length; i++) {
            tasks[i] = new Task();
        }
        Thread[] thieves = new Thread[Integer.parseInt(args[0])];
        for (int i = 0; i < thieves.length; i++) {
            thieves[i] = new Thief(deque);
            thieves[i].start();
        }
        for (Task task : tasks) {
            deque.push(task);
        }
        for (Task task = deque.take(); task != null; task = deque.take()) {
            task.runs++;
        }
        for (Thread thief : thieves) {
            thief.join();
        }
        for (Task task : tasks) {
            assert task.runs == 1;
        }
    }
}
