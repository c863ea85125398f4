// expect: race
// options: --races error
// A sleep is all that keeps a write and a read apart.
public class Unguarded {
    static int value;

    public static void main(String[] args) throws InterruptedException {
        new Thread(() -> value = 1, "writer").start();
        Thread.sleep(10);
        System.out.println(value);
    }
}
