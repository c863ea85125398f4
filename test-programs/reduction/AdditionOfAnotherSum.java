// expect: verified
// options: --outcomes
// outcome: 0
// outcome: 1
// Both blocks only add, but one adds what the other changes.
public class AdditionOfAnotherSum {
    static int stock, total;

    static synchronized void restock() {
        stock++;
    }

    static synchronized void count() {
        total += stock;
    }

    public static void main(String[] args) throws InterruptedException {
        Thread other = new Thread(AdditionOfAnotherSum::restock);
        other.start();
        count();
        other.join();
        System.out.println(total);
    }
}
