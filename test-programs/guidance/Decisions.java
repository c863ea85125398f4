// expect: verified
// release: 8

// Each method covers a known part of itself. A line that never runs says so.
public class Decisions {
    static int sink;

    static void andOr(boolean a, boolean b, boolean c) {
        if ((a || b) && c) {
            sink++;
        }
    }

    static void separate(boolean a, boolean b) {
        if (a) {
            sink++;
            if (b) {
                sink++; // never
            }
        }
    }

    static void loop(int rounds) {
        for (int round = 0; round < rounds && sink >= 0; round++) {
            sink += round;
        }
    }

    static void choice(int key) {
        switch (key) {
            case 1:
            case 2:
                sink = 1;
                break;
            case 3:
                sink = 3; // never
                break;
            default:
                sink = 0;
        }
    }

    static void interrupted(int[] values) {
        try {
            sink = 1;
            sink = values[0];
            sink = 2; // never
        } catch (NullPointerException expected) {
            sink = 3;
        }
    }

    static synchronized void guarded() {
        synchronized (Decisions.class) {
            assert sink < 100;
        }
    }

    static class Unused {
        int twice(int value) {
            return 2 * value; // never
        }
    }

    public static void main(String[] args) {
        andOr(true, false, true);
        andOr(false, true, false);
        separate(true, false);
        loop(3);
        choice(2);
        choice(9);
        interrupted(null);
        guarded();
        System.exit(0);
        sink = new Unused().twice(sink); // never
    } // never
}
