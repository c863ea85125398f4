// expect: assertion
// release: 8
// The reader must run between the two writes of the first writer that moves.
// Argument: the threads, 150 by default.
public class ManyWritersOneReader {
    static volatile int low;
    static volatile int high;

    static void write() {
        low = 7;
        high = 9;
    }

    static void read() {
        boolean isWhole = low == 0 && high == 0 || low == 7 && high == 9;
        assert isWhole;
    }

    public static void main(String[] args) throws InterruptedException {
        Thread[] threads = new Thread[args.length > 0 ? Integer.parseInt(args[0]) : 150];
        for (int i = 0; i < threads.length; i++) {
            threads[i] = new Thread(
                    i == threads.length - 1 ? ManyWritersOneReader::read : ManyWritersOneReader::write);
            threads[i].start();
        }
        for (Thread thread : threads) {
            thread.join();
        }
    }
}
