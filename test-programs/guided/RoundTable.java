// expect: deadlock
// release: 8
// args: 9
// options: --strategy most-blocked

// Philosophers who all pick up the left fork first. The argument is their number.
public class RoundTable {
    static void dine(Object left, Object right) {
        for (int course = 0; course < 2; course++) {
            synchronized (left) {
                synchronized (right) {
                    Thread.yield();
                }
            }
        }
    }

    public static void main(String[] args) {
        Object[] forks = new Object[Integer.parseInt(args[0])];
        java.util.Arrays.setAll(forks, seat -> new Object());
        for (int seat = 0; seat < forks.length; seat++) {
            Object left = forks[seat];
            Object right = forks[(seat + 1) % forks.length];
            new Thread(() -> dine(left, right)).start();
        }
    }
}
