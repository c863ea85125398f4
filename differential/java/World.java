import static java.util.concurrent.TimeUnit.MILLISECONDS;

import heddle.Verify;
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.*;
import java.util.concurrent.locks.*;
import java.util.function.IntSupplier;

/**
 * What the threads of a generated program share. A wait gives 1 on a timeout, 2 on an interrupt.
 * For HotSpot, each member loses its `static`, so that each run has a world of its own.
 */
class World {
    /** In milliseconds, a wait that no stall reaches. */
    static final long LONG = 2000;

    static final class Box {
        int result;
        volatile int mark;
    }

    static final Thread[] threads = new Thread[5];
    static final Box[] boxes = new Box[5];

    static int plain0, plain1;
    static volatile int flag0, flag1, flag2;
    static final int[] cells = new int[2];
    static final AtomicInteger counter = new AtomicInteger();
    static final Object monitor0 = new Object(), monitor1 = new Object();

    static final ReentrantLock lock = new ReentrantLock();
    static final Condition condition = lock.newCondition();
    static final CountDownLatch latch = new CountDownLatch(1), pair = new CountDownLatch(2);
    static final Semaphore permits = new Semaphore(1);
    static final BlockingQueue<Integer> queue = new ArrayBlockingQueue<>(1);
    static final ConcurrentLinkedQueue<Box> stream = new ConcurrentLinkedQueue<>();
    static final FutureTask<Integer> task = new FutureTask<>(() -> flag0);
    static final CompletableFuture<Integer> promise = new CompletableFuture<>();
    static final ThreadLocal<Box> local = ThreadLocal.withInitial(Box::new);

    static final ReentrantLock fairLock = new ReentrantLock(true);
    static final ReentrantReadWriteLock shared = new ReentrantReadWriteLock();
    static final StampedLock stamped = new StampedLock();
    static final ConcurrentHashMap<Integer, Integer> map = new ConcurrentHashMap<>();
    static final BlockingQueue<Integer> linked = new LinkedBlockingQueue<>(1), handOver = new SynchronousQueue<>();
    static final ConcurrentSkipListMap<Integer, Integer> sorted = new ConcurrentSkipListMap<>();
    static final ConcurrentLinkedDeque<Integer> deque = new ConcurrentLinkedDeque<>();
    static final TransferQueue<Integer> transfers = new LinkedTransferQueue<>();
    static final CyclicBarrier barrier = new CyclicBarrier(2);
    static final Exchanger<Integer> exchanger = new Exchanger<>();
    static final Gate gate = new Gate();
    static final Semaphore fairPermits = new Semaphore(0, true);
    static final Condition written = shared.writeLock().newCondition();
    static final CompletableFuture<Integer> later = new CompletableFuture<>();
    static final ForkJoinTask<Integer> job = ForkJoinTask.adapt(() -> flag0++);
    static final Phaser phaser = new Phaser(2);
    static final LongAdder adder = new LongAdder();
    static final ThreadPoolExecutor pool =
        new ThreadPoolExecutor(1, 1, 0, TimeUnit.SECONDS, new LinkedBlockingQueue<>(), body -> daemon(body));

    static final List<Integer> path = new CopyOnWriteArrayList<>(), plainPath = new ArrayList<>();
    static final Map<List<Integer>, Integer> keyed = new ConcurrentHashMap<>(Map.of(List.of(), 3));
    static final Set<Integer> members = ConcurrentHashMap.newKeySet();
    static final Map<Integer, Set<Integer>> rooms = new ConcurrentHashMap<>(Map.of(0, members));
    static final Map<Integer, Set<Integer>> sortedRooms = new ConcurrentSkipListMap<>(rooms);
    static final Map<Integer, Integer> small = smallMap();

    static ExecutorService executor;
    static volatile Future<?> latest = later;
    /** Which tasks have run, where, in what order, and whether two have overlapped. */
    static volatile int log;

    static int statistic, total;
    static volatile int stamp;

    static int tally() {
        synchronized (monitor0) { return plain0 + cells[0]; }
    }

    static int total() {
        synchronized (monitor1) { return total; }
    }

    static volatile Box slot;
    static Box plainSlot;
    static volatile Thread volatileThread;

    @SuppressWarnings("serial")
    static final class Gate extends AbstractQueuedSynchronizer {
        @Override protected boolean tryAcquire(int ignored) { return compareAndSetState(0, 1); }
        @Override protected boolean tryRelease(int ignored) { setState(0); return true; }
    }

    interface Wait {
        boolean isOver() throws Exception;
    }

    static int attempt(Wait wait) {
        try {
            return wait.isOver() ? 0 : 1;
        } catch (TimeoutException e) {
            return 1;
        } catch (InterruptedException e) {
            return 2;
        } catch (CancellationException | BrokenBarrierException e) {
            return 3;
        } catch (Exception e) {
            throw new IllegalStateException(e);
        }
    }

    static int bit(boolean truth) { return truth ? 1 : 0; }

    static int join(Thread thread, long millis) {
        try { thread.join(millis); return 0; } catch (InterruptedException e) { return 2; }
    }

    static final AtomicLong epoch = new AtomicLong();

    /** The time since the first call, in steps that the short waits and the stalls can tell apart. */
    static int elapsed() {
        long now = System.nanoTime();
        epoch.compareAndSet(0, now);
        return (int) Math.min((now - epoch.get() + 5_000_000) / 50_000_000, 3);
    }

    static int sleep(long millis) {
        try { Thread.sleep(millis); return 0; } catch (InterruptedException e) { return 2; }
    }

    static int await(Object monitor, long millis) {
        synchronized (monitor) {
            try { monitor.wait(millis); return 0; } catch (InterruptedException e) { return 2; }
        }
    }

    static int await(CountDownLatch latch) {
        try { latch.await(); return 0; } catch (InterruptedException e) { return 2; }
    }

    static int await(CountDownLatch latch, long millis) {
        return attempt(() -> latch.await(millis, TimeUnit.MILLISECONDS));
    }

    static int awaitSignal() {
        lock.lock();
        try { condition.await(); return 0; } catch (InterruptedException e) { return 2; } finally { lock.unlock(); }
    }

    static int awaitSignal(long millis) {
        lock.lock();
        try { return attempt(() -> condition.await(millis, TimeUnit.MILLISECONDS)); } finally { lock.unlock(); }
    }

    static void signal(boolean all) {
        lock.lock();
        if (all) condition.signalAll(); else condition.signal();
        lock.unlock();
    }

    static boolean giveBack(boolean isLocked) {
        if (isLocked) lock.unlock();
        return isLocked;
    }

    static int lockInterruptibly() {
        return attempt(() -> { lock.lockInterruptibly(); return giveBack(true); });
    }

    static int tryLock(long millis) {
        return attempt(() -> giveBack(lock.tryLock(millis, TimeUnit.MILLISECONDS)));
    }

    static int put(int value) {
        try { queue.put(value); return 0; } catch (InterruptedException e) { return 2; }
    }

    static int take() {
        try { return queue.take(); } catch (InterruptedException e) { return 2; }
    }

    static int get(Future<Integer> future) {
        return attempt(() -> future.get() == 0);
    }

    static int get(Future<Integer> future, long millis) {
        return attempt(() -> future.get(millis, TimeUnit.MILLISECONDS) != null);
    }

    static int holding(Lock lock, IntSupplier body) {
        lock.lock();
        try { return body.getAsInt(); } finally { lock.unlock(); }
    }

    static int atomically(IntSupplier body) {
        int[] result = new int[1];
        Verify.atomic(() -> result[0] = body.getAsInt());
        return result[0];
    }

    static int meet(long millis) { return attempt(() -> barrier.await(millis, MILLISECONDS) == 0); }

    /** Parks, and then says whether the other side has got on meanwhile. */
    static int nap(long millis) {
        LockSupport.parkNanos(millis * 1_000_000);
        return flag2++;
    }

    static int orZero(Integer number) { return number == null ? 0 : number; }

    static int tryBriefly(Lock lock) {
        if (!lock.tryLock()) return 1;
        lock.unlock();
        return 0;
    }

    static int tryBriefly(Lock lock, long millis) {
        int failure = attempt(() -> lock.tryLock(millis, TimeUnit.MILLISECONDS));
        if (failure == 0) lock.unlock();
        return failure;
    }

    static Thread daemon(Runnable body) {
        Thread thread = new Thread(body, "pooled");
        thread.setDaemon(true);
        return thread;
    }

    static int execute(Runnable job) {
        try { pool.execute(job); return 0; } catch (RejectedExecutionException e) { return 1; }
    }

    static Map<Integer, Integer> smallMap() {
        Map<Integer, Integer> map = new ConcurrentHashMap<>(2);
        map.put(4, 1);
        map.put(2, 1);
        return map;
    }

    static ExecutorService pool(int core, int most, long keepAlive, BlockingQueue<Runnable> tasks) {
        return new ThreadPoolExecutor(core, most, keepAlive, MILLISECONDS, tasks);
    }

    static ThreadPoolExecutor threadPool() { return (ThreadPoolExecutor) executor; }

    static ScheduledThreadPoolExecutor scheduler() { return (ScheduledThreadPoolExecutor) executor; }

    /** The number of the executor's thread that runs this, or 0. */
    static int worker() {
        String name = Thread.currentThread().getName();
        return name.startsWith("pool-") || name.startsWith("Fork") ? name.charAt(name.length() - 1) - '0' : 0;
    }

    static Runnable job(int number) {
        return () -> {
            int before = log;
            Thread.yield();
            log = before * 17 + number * 4 + worker();
        };
    }

    /** Ends a worker. Any other thread is spared. */
    static void die() {
        if (worker() > 0) {
            Thread.currentThread().setUncaughtExceptionHandler((thread, failure) -> { });
            throw new IllegalStateException();
        }
    }

    interface Action {
        void run() throws Exception;
    }

    /** Gives 4 on a rejection, and 5 if the task has failed. */
    static int tried(Action action) {
        try {
            action.run();
            return 0;
        } catch (RejectedExecutionException e) {
            return 4;
        } catch (ExecutionException e) {
            return 5;
        } catch (Exception e) {
            return attempt(() -> { throw e; });
        }
    }

    static int hand(Runnable job) { return tried(() -> executor.execute(job)); }

    static int ask(Callable<Integer> question, long millis) {
        int[] answer = new int[1];
        return tried(() -> answer[0] = executor.submit(question).get(millis, MILLISECONDS)) + 6 * answer[0];
    }

    static int schedule(Runnable job, long millis) {
        return tried(() -> latest = scheduler().schedule(job, millis, MILLISECONDS));
    }

    /** A periodic task that stops the executor when it runs again. */
    static int repeatOnce(Runnable job, long millis) {
        AtomicBoolean hasRun = new AtomicBoolean();
        Runnable once = () -> { if (hasRun.getAndSet(true)) executor.shutdown(); else job.run(); };
        return tried(() -> latest = scheduler().scheduleWithFixedDelay(once, 0, millis, MILLISECONDS));
    }

    static int forkAndJoin() {
        if (!ForkJoinTask.inForkJoinPool()) return 0;
        ForkJoinTask<Integer> half = ForkJoinTask.adapt(() -> worker()).fork();
        return worker() + 3 * half.join();
    }

    static int settle() {
        executor.shutdown();
        return attempt(() -> executor.awaitTermination(5, TimeUnit.SECONDS)) + 3 * log;
    }

    static void awaitRest(Thread thread) {
        while (thread.getState() == Thread.State.RUNNABLE) Thread.onSpinWait();
    }

    static int bump(Box box) { return box == null ? 0 : ++box.result; }

    static int fold(int seed) {
        int[] data = {seed, 2, 1, 0};
        Arrays.sort(data);
        return Arrays.hashCode(data) & 3;
    }

    static int foldCells() {
        int sum = 0;
        for (int round = 0; round < 2; round++) sum = sum * 2 + cells[round] + plain0;
        return sum;
    }

    static int spell(int seed) {
        StringBuffer text = new StringBuffer();
        for (int i = 0; i < 3; i++) text.append(seed + "," + i);
        return text.toString().hashCode() & 3;
    }

    /** Only the last box is alive. */
    static Box chain(int seed) {
        Box box = new Box();
        for (int i = 0; i < 3; i++) {
            Box next = new Box();
            next.result = box.result + seed;
            box = next;
        }
        return box;
    }

    /** The boxes may be one. */
    static int mix(Box one, Box other) {
        Box[] both = {one, other == null ? new Box() : other};
        int sum = 0;
        for (Box box : both) sum += bit(box == one) + box.result;
        return sum;
    }

    static int divide(int divisor) {
        int sum = 0;
        try {
            for (int i = 2; i >= 0; i--) sum += 6 / (i + divisor);
        } catch (ArithmeticException e) {
            sum++;
        }
        return sum & 3;
    }

    static int rank(Thread thread) {
        Thread[] all = new Thread[8];
        int count = Thread.enumerate(all);
        return bit(count > 0 && all[count - 1] == thread);
    }
}
