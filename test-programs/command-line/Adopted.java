// expect: assertion
// args: stale
// Has a race and a failure. With a second argument, another failure differs only in its line.
public class Adopted {
    static int hits;

    public static void main(String[] args) throws InterruptedException {
        Thread other = new Thread(() -> hits++);
        other.start();
        int seen = hits;
        other.join();
        assert seen == 1 : args[0];
        assert args.length == 1 : args[0];
    }
}
