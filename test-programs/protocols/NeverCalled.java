// expect: property
// message: is unfinished at the end: expected run

import heddle.Protocol;

// No call at all does not match either, and System.exit is an end like any other.
public class NeverCalled {
    public static void main(String[] args) {
        Runnable cleanUp = Protocol.of(() -> {}, "run");
        new Thread(cleanUp).start();
        System.exit(0);
    }
}
