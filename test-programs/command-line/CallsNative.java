// expect: unsupported
// message: readSensor
// Ends at a native method. With an argument, a shorter schedule fails before that.
public class CallsNative {
    static volatile int turns;

    static native int readSensor();

    public static void main(String[] args) throws InterruptedException {
        Thread worker = new Thread(() -> {
            while (turns < 20) {
                turns++;
                Thread.yield();
            }
        });
        worker.start();
        assert args.length == 0 || turns != 1;
        worker.join();
        readSensor();
    }
}
