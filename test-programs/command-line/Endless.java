// expect: incomplete
// options: --max-states 100
// Two threads count for ever, so no search ends. With an argument, an early schedule also fails.
public class Endless {
    static volatile long count;

    static void countForEver() {
        while (true) {
            assert count++ >= 0;
        }
    }

    public static void main(String[] args) {
        new Thread(Endless::countForEver).start();
        assert args.length == 0 || count != 1;
        countForEver();
    }
}
