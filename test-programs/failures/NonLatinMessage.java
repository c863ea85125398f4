// expect: assertion
// A message beyond Latin-1 is built by other code of the JDK, which has no part in the failure.
public class NonLatinMessage {
    static volatile int count;

    public static void main(String[] args) throws InterruptedException {
        Thread other = new Thread(() -> count++);
        other.start();
        count++;
        other.join();
        assert count == 2 : "expected 2 \u2192 got " + count + " after " + args.length + " arguments";
    }
}
