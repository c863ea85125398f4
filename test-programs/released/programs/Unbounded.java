// expect: incomplete
// options: --max-states 50
public class Unbounded {
    static volatile long count;

    static void countUp() {
        while (count >= 0) count++;
    }

    public static void main(String[] args) {
        new Thread(Unbounded::countUp).start();
        countUp();
    }
}
