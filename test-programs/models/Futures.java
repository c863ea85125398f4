// expect: verified
// FutureTask and CompletableFuture.

import static java.util.concurrent.TimeUnit.SECONDS;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicBoolean;

class Futures extends Scenarios {
    static boolean isMain() {
        return !(Thread.currentThread() instanceof Party);
    }

    // scenario: 150 states
    // scenario: 150 states, any timeout
    static Object task() throws Exception {
        FutureTask<Boolean> task = new FutureTask<>(Futures::isMain);
        Party other = run(task::run);
        boolean wasDone = task.isDone();
        task.run();
        return all(wasDone, attempt(() -> task.get(1, SECONDS)), other.result());
    }

    // scenario: 650 states
    static Object taskCancelled() throws Exception {
        AtomicBoolean hasRun = new AtomicBoolean();
        FutureTask<Boolean> task = new FutureTask<>(() -> hasRun.getAndSet(true));
        Party runner = call(() -> {
            task.run();
            return flagged("ran");
        });
        return all(task.cancel(true), attempt(task::get), runner.result(), hasRun);
    }

    // scenario: 400 states
    static Object taskInterrupted() throws Exception {
        FutureTask<Integer> task = new FutureTask<>(() -> 1);
        Party waiter = call(() -> flagged(task.get()));
        waiter.interrupt();
        task.run();
        return waiter.result();
    }

    // scenario: 150 states
    static Object dependentLagsBehind() throws Exception {
        CompletableFuture<Integer> source = new CompletableFuture<>();
        Party other = call(() -> source.complete(1));
        CompletableFuture<Boolean> dependent = source.thenApply(value -> isMain());
        return all(source.isDone(), dependent.isDone(), other.result(), dependent.join());
    }

    // scenario: 150 states
    // scenario: 400 states, any timeout
    static Object waiterRunsDependent() throws Exception {
        CompletableFuture<Integer> source = new CompletableFuture<>();
        CompletableFuture<Boolean> dependent = source.thenApply(value -> isMain());
        Party waiter = call(() -> source.get(5, SECONDS));
        Thread.sleep(1000);
        source.complete(1);
        return all(dependent.isDone(), waiter.result(), dependent.join());
    }

    // scenario: 200 states
    static Object completableInterrupted() throws Exception {
        CompletableFuture<Integer> future = new CompletableFuture<>();
        Party waiter = call(() -> flagged(future.get()));
        waiter.interrupt();
        future.complete(1);
        return waiter.result();
    }

    // scenario: 250 states
    static Object combined() throws Exception {
        CompletableFuture<Integer> left = new CompletableFuture<>();
        CompletableFuture<Integer> right = new CompletableFuture<>();
        CompletableFuture<Boolean> both = left.thenCombine(right, (a, b) -> isMain());
        CompletableFuture<Object> either = CompletableFuture.anyOf(left, right);
        Party other = call(() -> left.complete(1));
        right.complete(2);
        return all(either.isDone(), both.isDone(), other.result(), either.join(), both.join());
    }

    // scenario: 150 states
    static Object asynchronous() throws Exception {
        AtomicBoolean hasRun = new AtomicBoolean();
        Party[] runner = new Party[1];
        CompletableFuture<Boolean> future =
                CompletableFuture.supplyAsync(() -> hasRun.getAndSet(true), task -> runner[0] = run(task::run));
        return all(hasRun.get(), future.cancel(false), runner[0].result(), hasRun);
    }

    // scenario: 150 states
    static Object dependentsCounted() throws Exception {
        CompletableFuture<Integer> source = new CompletableFuture<>();
        source.thenApply(value -> value + 1);
        Party other = call(() -> source.complete(1));
        return all(source.isDone(), source.getNumberOfDependents(), other.result());
    }

    // scenario: 100 states
    static Object describedWhileCompleting() throws Exception {
        FutureTask<Integer> task = new FutureTask<>(() -> 1);
        new Thread(task).start();
        return task.isDone() && task.toString().contains("Not completed");
    }
}
