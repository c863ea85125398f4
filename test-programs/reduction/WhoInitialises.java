// expect: verified
// options: --outcomes --strategy dfs
// outcome: main
// outcome: other
// The thread that comes second to a class leaves no mark on it.
public class WhoInitialises {
    static volatile int steps;

    static final class Owner {
        static final String NAME = Thread.currentThread().getName();
    }

    public static void main(String[] args) throws InterruptedException {
        Thread other = new Thread(() -> {
            Thread.yield();
            steps = Owner.NAME.length();
        }, "other");
        other.start();
        String name = Owner.NAME;
        other.join();
        System.out.println(name);
    }
}
