// expect: verified

import heddle.Protocol;

// Like threads each own an object, and its protocol gets as far as its owner does.
public class LikeOwners {
    static volatile int ticks;

    static class Worker extends Thread {
        void open() {}

        void close() {}

        @Override
        public void run() {
            open();
            ticks = 1;
            close();
        }
    }

    public static void main(String[] args) {
        for (int i = 0; i < 3; i++) {
            Protocol.of(new Worker(), "open close").start();
        }
    }
}
