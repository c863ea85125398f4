// expect: assertion
// release: 8
// args: 8
// options: --strategy structural
// message: sold twice

import java.util.Arrays;

// Two clerks, whose steps are light, sell the same ticket, while renderers write whole frames in
// each of theirs. The argument is the number of renderers.
public class TicketsAndRendering {
    static volatile int nextTicket;
    static volatile int lastSold = -1;

    static void sell() {
        int ticket = nextTicket;
        nextTicket = ticket + 1;
        assert lastSold != ticket : "sold twice";
        lastSold = ticket;
    }

    static class Renderer extends Thread {
        final int[] pixels = new int[64];
        volatile int frames;

        @Override
        public void run() {
            for (int frame = 1; frame <= 4; frame++) {
                Arrays.fill(pixels, frame);
                frames = frame;
            }
        }
    }

    public static void main(String[] args) {
        new Thread(TicketsAndRendering::sell).start();
        for (int renderer = Integer.parseInt(args[0]); renderer > 0; renderer--) {
            new Renderer().start();
        }
        new Thread(TicketsAndRendering::sell).start();
    }
}
