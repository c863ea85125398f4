// expect: verified
// Assertion errors that tasks throw into futures, which are violations unless somebody reads them.

import static java.util.concurrent.TimeUnit.SECONDS;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;

class Swallowed extends Scenarios {
    static int fail() {
        throw new AssertionError("unheard");
    }

    static Future<Integer> submitted(ExecutorService pool) throws InterruptedException {
        Future<Integer> future = pool.submit(Swallowed::fail);
        pool.shutdown();
        pool.awaitTermination(1, SECONDS);
        return future;
    }

    // scenario: swallows
    static Object inPool() throws Exception {
        return submitted(Executors.newSingleThreadExecutor()).isDone();
    }

    // scenario: swallows nothing
    static Object readFromPool() throws Exception {
        return attempt(submitted(Executors.newSingleThreadExecutor())::get);
    }

    // scenario: swallows
    static Object inScheduledPool() throws Exception {
        ScheduledExecutorService pool = Executors.newScheduledThreadPool(1);
        pool.scheduleAtFixedRate(Swallowed::fail, 0, 1, SECONDS);
        Thread.sleep(2000);
        return pool.shutdownNow().size();
    }

    // scenario: swallows
    static Object inForkJoinPool() throws Exception {
        return submitted(new ForkJoinPool(1)).isDone();
    }

    // scenario: swallows nothing
    static Object readFromForkJoinPool() throws Exception {
        return attempt(submitted(new ForkJoinPool(1))::get);
    }

    // scenario: swallows
    static Object inAsynchronousStage() {
        return CompletableFuture.supplyAsync(Swallowed::fail, Runnable::run).thenApply(x -> x).isDone();
    }

    // scenario: swallows
    static Object inStageOfCompletedFuture() {
        return CompletableFuture.completedFuture(1).thenApply(x -> fail()).isDone();
    }

    // scenario: swallows
    static Object inCompletionAction() {
        return CompletableFuture.completedFuture(1).whenComplete((x, e) -> fail()).isDone();
    }

    // scenario: swallows nothing
    static Object readFromLaterStage() {
        return attempt(CompletableFuture.supplyAsync(Swallowed::fail).thenApply(x -> x)::join);
    }

    // scenario: swallows nothing
    static Object handled() {
        return CompletableFuture.supplyAsync(Swallowed::fail).exceptionally(e -> 0).join();
    }
}
