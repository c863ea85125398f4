// expect: property
// message: the protocol `open (read | write)* close` of Connection does not allow read here: expected no further call

import heddle.Protocol;

// The connection is closed without waiting for its reader. Its methods are empty, and share nothing.
public class ReadAfterClose {
    static class Connection {
        void open() {}

        void read() {}

        void write() {}

        void close() {}
    }

    public static void main(String[] args) throws InterruptedException {
        Connection connection = Protocol.of(new Connection(), "open (read | write)* close");
        connection.open();
        Thread reader = new Thread(connection::read, "reader");
        reader.start();
        connection.write();
        connection.close();
        reader.join();
    }
}
