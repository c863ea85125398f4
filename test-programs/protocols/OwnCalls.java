// expect: verified

import heddle.Protocol;

// What happens during a named call is the object's own business. Its other methods count as callers.
public class OwnCalls {
    static volatile int ticks;

    static class Channel {
        void open() {}

        void flush() {}

        void close() {
            flush();
        }

        void openAndFlush() {
            open();
            flush();
        }
    }

    static class Relay extends Channel {
        final Channel next = Protocol.of(new Channel(), "close");

        @Override
        void close() {
            Runnable later = super::close;
            // After a switch, this frame no longer needs `this`.
            Channel downstream = next;
            ticks++;
            later.run();
            downstream.close();
            throw new IllegalStateException("a call that throws has counted");
        }
    }

    public static void main(String[] args) {
        Channel relay = Protocol.of(new Relay(), "open flush close flush");
        // To this protocol, `close` is just another method.
        Protocol.of(relay, "flush flush flush");
        new Thread(() -> ticks++).start();
        relay.openAndFlush();
        try {
            relay.close();
        } catch (IllegalStateException expected) {
            relay.flush();
        }
    }
}
