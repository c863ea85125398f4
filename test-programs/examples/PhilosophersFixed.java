// expect: verified
// release: 8

// Three philosophers all get to eat when each picks up the lower-numbered fork first.
public class PhilosophersFixed {
    static class Fork {
        int uses;
    }

    static void dine(Fork first, Fork second) {
        synchronized (first) {
            synchronized (second) {
                first.uses++;
                second.uses++;
            }
        }
    }

    public static void main(String[] args) {
        Fork[] forks = {new Fork(), new Fork(), new Fork()};
        for (int seat = 0; seat < forks.length; seat++) {
            int next = (seat + 1) % forks.length;
            Fork first = forks[Math.min(seat, next)];
            Fork second = forks[Math.max(seat, next)];
            new Thread(() -> dine(first, second)).start();
        }
    }
}
