// test: finished verified
// test: unfinished property
// test: leftToAnotherThread property
// test: cutShort skipped
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import heddle.Protocol;
import org.junit.jupiter.api.Test;

class ProtocolTest {
    static class Door {
        void open() {}

        void close() {}
    }

    static Door openDoor() {
        Door door = Protocol.of(new Door(), "open close");
        door.open();
        return door;
    }

    @Test
    void finished() {
        openDoor().close();
    }

    @Test
    void unfinished() {
        openDoor();
    }

    @Test
    void leftToAnotherThread() {
        new Thread(() -> openDoor().close()).start();
    }

    @Test
    void cutShort() {
        openDoor();
        assumeTrue(false);
    }
}
