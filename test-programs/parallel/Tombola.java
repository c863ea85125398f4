// expect: assertion
// release: 8
// Each order of the draws is a state of its own. Some orders are the first to need a literal, a class,
// a lambda or a new field, and hand it to the other threads; a few fail, each in its own way.
import java.util.function.IntSupplier;

public class Tombola {
    static class Ticket {
        final Object prize;
        final Ticket earlier;

        Ticket(Object prize, Ticket earlier) {
            this.prize = prize;
            this.earlier = earlier;
        }
    }

    static class Jackpot {
        static final int[] SUMS = {7, 70};
    }

    static int order;
    static volatile Ticket tickets;
    static int unguarded;

    static void draw(int player) {
        next(player);
        int seen = next(player);
        if (player < 2 && seen > 0xfff) {
            tickets = new Ticket(prize(seen), tickets);
        }
    }

    static synchronized int next(int player) {
        return order = order * 4 + player;
    }

    static Object prize(int seen) {
        switch (seen % 61) {
            case 3:
                return "a teddy bear";
            case 11:
                return Jackpot.class;
            case 19:
                return Jackpot.SUMS;
            case 29:
                return (IntSupplier) () -> 29;
            case 37:
                // Whichever comes first, an interned string and a literal are one object.
                String made = new StringBuilder("a tedd").append("y bear").toString().intern();
                return made == prize(3) ? made : new Error("two interned strings");
            default:
                unguarded = seen;
                return null;
        }
    }

    public static void main(String[] args) throws InterruptedException {
        Thread[] players = new Thread[4];
        for (int id = 0; id < players.length; id++) {
            int player = id;
            players[id] = new Thread(() -> draw(player));
            players[id].start();
        }
        for (Thread player : players) {
            player.join();
        }
        int prizes = 0;
        for (Ticket ticket = tickets; ticket != null; ticket = ticket.earlier) {
            if (ticket.prize instanceof Error) {
                throw (Error) ticket.prize;
            }
            prizes += ticket.prize == null ? 0 : ticket.prize.getClass().getName().charAt(0);
        }
        int last = order;
        assert last != 0xfa50 : "in falling order";
        assert last != 0x1b1b : "in turns";
        if (last == 0xe4e4) {
            throw new IllegalStateException("in turns, backwards");
        }
        System.out.println(last % 16 + " " + prizes);
    }
}
