// expect: assertion
// Both threads may read the same count. The tests name its lines, so add only at the end.
public class LostUpdate {
    static int count;

    static void add(int amount) {
        int seen = count;
        count = seen + amount;
    }

    public static void main(String[] args) throws InterruptedException {
        int amount = 1;
        Runnable task = () -> add(amount);
        Thread first = new Thread(task, "first");
        Thread second = new Thread(task, "second");
        first.start();
        second.start();
        first.join();
        second.join();
        assert count == 2 : "count is " + count;
    }
}
