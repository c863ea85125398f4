// expect: unsupported
// message: the value of JPF's counter 0 after a choice

import gov.nasa.jpf.vm.Verify;

// JPF fails on its third path, and no single execution does.
public class CountsPaths {
    public static void main(String[] args) {
        Verify.getBoolean();
        Verify.resetCounter(0);
        Verify.getInt(1, 3);
        assert Verify.incrementCounter(0) < 3;
    }
}
