// expect: verified
// release: 8
// args: litter
// Two threads take turns for ever. Argument: whether they litter the heap, with cycles too.
public class Garbage {
    static volatile boolean turn;

    static void play(boolean litter) {
        while (true) {
            if (litter) {
                Object[] ring = {null, new long[5]};
                ring[0] = ring;
            }
            turn = !turn;
        }
    }

    public static void main(String[] args) throws Exception {
        boolean litter = args[0].equals("litter");
        Thread other = new Thread(() -> play(litter));
        other.start();
        play(litter);
    }
}
