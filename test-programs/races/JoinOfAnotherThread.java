// expect: verified
// release: 8
// options: --memory-model sc
// races: JoinOfAnotherThread.value

import java.util.concurrent.locks.LockSupport;

// Starting and joining one thread orders nothing that a different one has done.
public class JoinOfAnotherThread {
    static int value;

    static void writeAndLinger() {
        value = 1;
        // On JDK 17 its end would order it before the next start, by the lock of its group.
        LockSupport.parkNanos(5_000_000_000L);
    }

    static void check() {
        assert value == 1;
    }

    public static void main(String[] args) throws InterruptedException {
        Thread writer = new Thread(JoinOfAnotherThread::writeAndLinger);
        Thread reader = new Thread(JoinOfAnotherThread::check);
        writer.start();
        Thread.sleep(2000);
        reader.start();
        reader.join();
    }
}
