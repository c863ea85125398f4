// expect: verified
// release: 8
// options: --outcomes
// outcome: 1-cab
// outcome: a1-cb
// outcome: ab1-c
// races: none
// Each call prints as a whole, a formatted one too, but another thread may print between two calls.
public class AtomicPrints {
    public static void main(String[] args) throws InterruptedException {
        Thread formatter = new Thread(() -> System.out.printf("%d-%s", 1, "c"));
        formatter.start();
        System.out.print("a");
        System.out.print("b");
        formatter.join();
    }
}
