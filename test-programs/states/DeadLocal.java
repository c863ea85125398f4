// expect: verified
// release: 8
// args: dead
// Main reads a value that depends on the schedule. Argument: whether it is live or dead afterwards.
public class DeadLocal {
    static volatile int level;
    static volatile int noise;

    static void keep() {
        int seen = level;
        noise = 1;
        noise = 2;
        assert seen <= 3;
    }

    static void drop() {
        int seen = level;
        assert seen <= 3;
        noise = 1;
        noise = 2;
    }

    public static void main(String[] args) throws Exception {
        Runnable reader = args[0].equals("live") ? DeadLocal::keep : DeadLocal::drop;
        new Thread(() -> {
            for (int next = 1; next <= 3; next++) {
                level = next;
            }
            noise = 3;
        }).start();
        reader.run();
    }
}
