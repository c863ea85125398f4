import java.util.Arrays;
import java.util.Set;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadLocalRandom;

/**
 * Runs programs on HotSpot. The arguments are how often, and their classes. Each line of the output
 * names a class and one thing that it has done.
 */
class Shaker extends ThreadGroup {
    /** Only there to turn a hang into a disagreement. */
    private static final long PATIENCE_MILLIS = 30_000;
    /** A run mostly waits for its threads to be scheduled, so several programs share the time. */
    private static final int LANES = 16;

    private final Set<String> failures = new ConcurrentSkipListSet<>();

    private Shaker(String program) {
        super(program);
    }

    public static void main(String[] args) throws InterruptedException {
        Semaphore lanes = new Semaphore(LANES);
        for (String program : Arrays.asList(args).subList(1, args.length)) {
            lanes.acquire();
            Shaker shaker = new Shaker(program);
            new Thread(() -> {
                try {
                    shaker.repeat(Integer.parseInt(args[0]));
                } catch (ReflectiveOperationException | InterruptedException | RuntimeException | Error broken) {
                    broken.printStackTrace();
                    System.exit(1);
                }
                lanes.release();
            }).start();
        }
        lanes.acquire(LANES);
        // A thread that hangs must not keep the JVM alive.
        System.exit(0);
    }

    /** It does not block, which would change the thread's state and use up its permit. */
    static void pause() {
        ThreadLocalRandom random = ThreadLocalRandom.current();
        switch (random.nextInt(4)) {
            case 0 -> Thread.yield();
            case 1 -> {
                long end = System.nanoTime() + random.nextLong(1L << random.nextInt(10, 19));
                while (System.nanoTime() < end) {
                    Thread.onSpinWait();
                }
            }
            default -> { }
        }
    }

    @Override
    public void uncaughtException(Thread thread, Throwable failure) {
        failures.add("fails with " + failure + " ");
    }

    private void repeat(int runs) throws ReflectiveOperationException, InterruptedException {
        Set<String> outcomes = new ConcurrentSkipListSet<>();
        for (int run = 0; run < runs && failures.isEmpty(); run++) {
            World world = (World) Class.forName(getName()).getDeclaredConstructor().newInstance();
            Thread main = new Thread(this, (Runnable) world);
            main.start();
            await(main);
            // A thread is started only by `main` or by an earlier one.
            for (Thread thread : world.threads) {
                await(thread);
            }
            world.pool.shutdownNow();
            outcomes.add("prints " + world);
        }
        for (String finding : failures.isEmpty() ? outcomes : failures) {
            System.out.println(getName() + " " + finding);
        }
    }

    private void await(Thread thread) throws InterruptedException {
        if (thread != null && failures.isEmpty()) {
            thread.join(PATIENCE_MILLIS);
            if (thread.isAlive()) {
                failures.add("hangs ");
            }
        }
    }
}
