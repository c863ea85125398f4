// expect: property
// message: is unfinished at the end: expected run

import heddle.Protocol;

// The program may end between a daemon's declaration and its call.
public class ExitOvertakes {
    public static void main(String[] args) {
        Thread daemon = new Thread(() -> Protocol.<Runnable>of(() -> {}, "run").run());
        daemon.setDaemon(true);
        daemon.start();
    }
}
