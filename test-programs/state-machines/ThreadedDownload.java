// expect: property
// release: 8
// message: is in the undeclared state 1 of 2
// An event runs two threads, and on one schedule the machine ends up where it should not.

import heddle.StateMachine;

public class ThreadedDownload {
    private volatile int parts;

    void fetch() throws InterruptedException {
        Runnable fetchPart = () -> parts++;
        Thread first = new Thread(fetchPart);
        Thread second = new Thread(fetchPart);
        first.start();
        second.start();
        first.join();
        second.join();
    }

    public static void main(String[] args) {
        StateMachine.of("download", ThreadedDownload::new, it -> it.parts + " of 2")
                .states("0 of 2", "2 of 2")
                .event("fetch", ThreadedDownload::fetch)
                .transition("0 of 2", "fetch", "2 of 2")
                .check();
    }
}
