// expect: verified
// release: 11
// options: --outcomes
// outcome: in
// outcome: in run
// outcome: in outer run
// outcome: in inner outer run
// A stack can be seen in every method of a thread that touches nothing shared.
public class PlacesOfAnotherThread {
    static int inner(int value) {
        return value + 1;
    }

    static int outer(int value) {
        return inner(value) * 2;
    }

    public static void main(String[] args) throws Exception {
        Thread worker = new Thread() {
            @Override
            public void run() {
                outer(1);
            }
        };
        worker.start();
        StringBuilder seen = new StringBuilder("in");
        for (StackTraceElement frame : worker.getStackTrace()) {
            if (frame.getClassName().startsWith("Places")) {
                seen.append(' ').append(frame.getMethodName());
            }
        }
        System.out.println(seen);
    }
}
