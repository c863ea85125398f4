// expect: verified
// options: --outcomes
// outcome: 3
// outcome: 4
// To add a variable to itself does not commute with adding one.
public class DoublingAddition {
    static int value = 1;

    static synchronized void increment() {
        value++;
    }

    static synchronized void twice() {
        value += value;
    }

    public static void main(String[] args) throws InterruptedException {
        Thread other = new Thread(DoublingAddition::twice);
        other.start();
        increment();
        other.join();
        System.out.println(value);
    }
}
