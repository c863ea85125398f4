// expect: property
// message: the protocol `run` of lambda does not allow run here
// A task that may run only once is handed to a thread, and also run by main.
import heddle.Protocol;

public class RunTwice {
    public static void main(String[] args) throws InterruptedException {
        Runnable task = () -> {};
        Thread worker = new Thread(Protocol.of(task, "run"));
        worker.start();
        task.run();
        worker.join();
    }
}
