// expect: assertion
// release: 8
// needs: reordering

// It passes nothing on to a thread that does not use it.
public class BehindAnUnusedInitialiser {
    static class Holder {
        static final int[] PORTS = ports;
    }

    static final int[] ports = new int[1];

    public static void main(String[] args) throws Exception {
        new Thread(() -> {
            ports[0] = 80;
            Holder.PORTS.clone();
        }).start();
        Thread.sleep(2000);
        assert ports[0] == 80;
    }
}
