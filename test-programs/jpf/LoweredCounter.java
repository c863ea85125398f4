// expect: unsupported
// message: the value of JPF's counter 0 after a choice

import gov.nasa.jpf.vm.Verify;

// In JPF, one path lowers what the other reads.
public class LoweredCounter {
    public static void main(String[] args) {
        Verify.setCounter(0, 1);
        if (Verify.getBoolean()) {
            assert Verify.getCounter(0) > 0;
        } else {
            Verify.resetCounter(0);
        }
    }
}
