// expect: assertion
// args: steps 100
// Spends its time or its memory where the search counts no state. A third argument makes it start
// a thread first.
import heddle.Verify;

public class Costly {
    static volatile int count;
    static int total;

    static synchronized void add() {
        total++;
    }

    static void compute(int rounds) {
        for (int i = 0; i < rounds; i++) {
            total += i;
        }
    }

    static void loseAnUpdate(int rounds) throws InterruptedException {
        Thread other = new Thread(() -> count++);
        Thread worker = new Thread(() -> compute(rounds));
        other.start();
        count++;
        other.join();
        worker.start();
        worker.join();
        count++;
        assert count == 3;
    }

    public static void main(String[] args) throws InterruptedException {
        int size = Integer.parseInt(args[1]);
        if (args.length > 2) {
            new Thread(Costly::add).start();
        }
        switch (args[0]) {
            case "copy":
                byte[] from = new byte[size];
                byte[] to = new byte[size];
                while (true) {
                    System.arraycopy(from, 0, to, 0, size);
                }
            case "clone":
                for (Object[] kept = {new byte[size], null}; ; ) {
                    kept = new Object[] {((byte[]) kept[0]).clone(), kept};
                }
            case "outcomes":
                System.out.println(Verify.anyInt(1, size) + "x".repeat(10_000));
                break;
            case "failures":
                throw new IllegalStateException("failure " + Verify.anyInt(1, size));
            case "update":
                loseAnUpdate(size);
                break;
            default:
                Thread adder = new Thread(() -> {
                    for (int i = 0; i < size; i++) {
                        add();
                    }
                });
                adder.start();
                adder.join();
                assert false : "at the end";
        }
    }
}
