// expect: verified
// options: --outcomes
// outcome: 0
// outcome: 1

/** The reader moves the box to another canonical address before it looks into it. */
public class MovingAddress {
    static class Box {
        volatile int value;
    }

    static volatile Box shelf;

    public static void main(String[] args) {
        new Thread(() -> {}).start();
        Box box = new Box();
        new Thread(() -> box.value = 1).start();
        new Thread(() -> {
            shelf = box;
            System.out.println(box.value);
        }).start();
    }
}
