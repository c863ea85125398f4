// expect: assertion
// release: 8
// A thread group that overrides its handler does not excuse a failed assertion either.

public class GroupHandlesAssertion {
    public static void main(String[] args) throws Exception {
        ThreadGroup quiet = new ThreadGroup("quiet") {
            @Override
            public void uncaughtException(Thread thread, Throwable thrown) {}
        };
        new Thread(quiet, () -> {
            assert args.length > 0 : "no arguments";
        }).start();
    }
}
