package heddle;

/**
 * Runs a scenario, and keeps the result of each call and which calls had returned when it began.
 * Nothing else about the schedule is kept, since that would tell equal states apart.
 */
final class History {
    final Scenario scenario;
    final Object[] results;
    final long[] predecessors;
    private long returned;

    private History(Scenario scenario) {
        this.scenario = scenario;
        results = new Object[scenario.size()];
        predecessors = new long[scenario.size()];
    }

    static History of(Scenario scenario, Object object) {
        History history = new History(scenario);
        history.new Part(0, object).run();
        Thread[] threads = new Thread[scenario.busyThreads()];
        for (int part = 1; part <= threads.length; part++) {
            threads[part - 1] = new Thread(history.new Part(part, object), "thread " + part);
        }
        for (Thread thread : threads) {
            thread.start();
        }
        for (Thread thread : threads) {
            join(thread);
        }
        history.new Part(scenario.parts() - 1, object).run();
        if (history.returned != Scenario.below(scenario.size())) {
            throw Verify.violation("an error has ended a thread of the linearizability check");
        }
        return history;
    }

    private static void join(Thread thread) {
        try {
            thread.join();
        } catch (InterruptedException interruption) {
            throw Verify.misuse("the thread that runs a linearizability check was interrupted");
        }
    }

    // Heddle tells the reductions of these two, and hides their accesses: they neither race nor
    // make one call happen before another.

    void begin(String name, int call) {
        predecessors[call] = returned;
    }

    void end(String name, int call, Object result) {
        results[call] = result;
        returned |= 1L << call;
    }

    private final class Part implements Runnable {
        private final int start;
        private final int end;
        private final Object object;

        Part(int part, Object object) {
            start = scenario.start(part);
            end = scenario.start(part + 1);
            this.object = object;
        }

        @Override
        public void run() {
            for (int call = start; call < end; call++) {
                Call operation = scenario.calls[call];
                begin(operation.name, call);
                end(operation.name, call, operation.onObject(object));
            }
        }
    }
}
