// expect: race
// release: 8
// options: --races error
// message: BehindLongSleep.result
// A long sleep lets the worker finish first, but does not make its write happen before the read.
public class BehindLongSleep {
    static int result;

    public static void main(String[] args) throws Exception {
        new Thread(() -> result = 42).start();
        Thread.sleep(2000);
        System.out.println("awake");
        assert result == 42;
    }
}
