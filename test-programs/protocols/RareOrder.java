// expect: property
// message: does not allow ping here: expected pong

import heddle.Protocol;

// Like threads share nothing but the protocol, and only one order of their calls breaks it.
public class RareOrder {
    static class Table {
        void ping() {}

        void pong() {}
    }

    public static void main(String[] args) {
        Table table = new Table();
        Protocol.of(table, "ping pong (ping | pong)* | ping ping pong (ping | pong)*");
        for (int i = 0; i < 3; i++) {
            new Thread(() -> {
                table.ping();
                table.pong();
            }).start();
        }
    }
}
