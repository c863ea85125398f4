// expect: verified
// release: 8

// A thread can pause between the conditions. The writer keeps `a` true only while `c` is, so of the
// five combinations, `a` true with `c` false needs a switch within the decision, and `b` true with
// `c` true cannot happen.
public class PausedDecision {
    static volatile boolean a = true;
    static volatile boolean b;
    static volatile boolean c = true;

    static boolean decide() {
        return (a || b) && c;
    }

    public static void main(String[] args) {
        new Thread(PausedDecision::decide).start();
        a = false;
        c = false;
        b = true;
    }
}
