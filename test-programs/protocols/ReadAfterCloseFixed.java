// expect: verified

import heddle.Protocol;

// The connection is closed once its reader has ended.
public class ReadAfterCloseFixed {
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
        reader.join();
        connection.close();
    }
}
