// expect: unsupported
// message: the value of JPF's counter 0 after a choice

import gov.nasa.jpf.vm.Verify;

// JPF passes, and a single execution would not.
public class ExpectsEarlierPaths {
    public static void main(String[] args) {
        boolean isSecondPath = Verify.getBoolean();
        int paths = Verify.incrementCounter(0);
        assert !isSecondPath || paths >= 2;
    }
}
