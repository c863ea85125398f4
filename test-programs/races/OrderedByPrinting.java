// expect: verified
// release: 8
// races: none

// Two prints to one stream take its lock, and a long sleep decides which is first.
public class OrderedByPrinting {
    static int value;

    static void write() {
        value = 1;
        System.err.println("written");
    }

    public static void main(String[] args) throws InterruptedException {
        new Thread(OrderedByPrinting::write).start();
        Thread.sleep(2000);
        System.err.println("reading");
        assert value == 1;
    }
}
