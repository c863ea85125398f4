// expect: assertion
// release: 8
// args: 1000
// A thousand threads, and a failure that every schedule has.
public class FailsOnEverySchedule {
    static int count;

    static synchronized void add() {
        count++;
    }

    public static void main(String[] args) throws InterruptedException {
        Thread[] threads = new Thread[Integer.parseInt(args[0])];
        Runnable add = FailsOnEverySchedule::add;
        for (int i = 0; i < threads.length; i++) {
            threads[i] = new Thread(add);
            threads[i].start();
        }
        for (Thread thread : threads) {
            thread.join();
        }
        assert false : "at the end";
    }
}
