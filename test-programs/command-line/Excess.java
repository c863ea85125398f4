// expect: incomplete
// args: loop
// options: --max-states 2
// Does one thing without end, or beyond a limit. A second argument makes it start a thread first.
public class Excess {
    static volatile long count;

    static int recurse(int depth) {
        return recurse(depth + 1) + 1;
    }

    static void sleep() {
        try {
            Thread.sleep(60_000);
        } catch (InterruptedException e) {
            throw new IllegalStateException(e);
        }
    }

    public static void main(String[] args) {
        if (args.length > 1) {
            new Thread(Excess::sleep).start();
        }
        switch (args[0]) {
            case "loop":
                for (long turn = 0; ; turn++) {
                    assert turn >= 0;
                }
            case "count":
                while (true) {
                    assert count++ >= 0;
                }
            case "recursion":
                recurse(0);
                break;
            case "threads":
                while (true) {
                    new Thread(Excess::sleep).start();
                }
            case "array":
                System.out.println(new long[600_000_000].length);
                break;
            default:
                byte[] line = "x".repeat(1 << 20).getBytes();
                for (int i = 0; i < 100; i++) {
                    System.out.write(line, 0, line.length);
                }
                assert false;
        }
    }
}
