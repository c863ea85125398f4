// expect: verified
// races: Racy.value
// The main thread reads a field while another thread writes it.
public class Racy {
    static int value;

    public static void main(String[] args) {
        new Thread(() -> value = 1).start();
        System.out.println(value);
    }
}
