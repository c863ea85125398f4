// expect: property
// message: does not allow use here: expected no further call

import heddle.Protocol;

// An object that is done with is remembered for as long as the program can reach it.
public class OldInstance {
    static class Session {
        void use() {}

        void close() {}
    }

    public static void main(String[] args) {
        Protocol.ofEvery(Session.class, "use* close");
        new Thread(() -> {}).start();
        Session first = new Session();
        first.close();
        for (int i = 0; i < 40; i++) {
            new Session().close();
        }
        first.use();
    }
}
