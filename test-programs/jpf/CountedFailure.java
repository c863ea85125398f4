// expect: assertion
// message: path 1

import gov.nasa.jpf.vm.Verify;

// A counter in a message does not keep a failure from being reported and replayed.
public class CountedFailure {
    public static void main(String[] args) {
        int value = Verify.random(3);
        int path = Verify.incrementCounter(0);
        assert value < 3 : "path " + path;
    }
}
