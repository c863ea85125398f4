// expect: verified

import gov.nasa.jpf.vm.Verify;

// JPF's counter would be greater, which none of these uses could tell.
public class HarmlessCounters {
    public static void main(String[] args) throws InterruptedException {
        Verify.resetCounter(0);
        Thread other = new Thread(() -> Verify.incrementCounter(0));
        other.start();
        int count = Verify.incrementCounter(0);
        System.out.println("count " + count);
        System.out.printf("count %d%n", count);
        Verify.println(new StringBuilder().append("count ").append(count).toString());
        assert count != 0 : count;
        other.join();
        assert Verify.getCounter(0) >= 2;
    }
}
