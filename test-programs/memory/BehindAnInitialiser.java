// expect: verified
// release: 8
// covered: plain
// races: none

// A class passes on all that its initialiser knew to those that use it.
public class BehindAnInitialiser {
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
        assert Holder.PORTS[0] == 80;
    }
}
