// expect: verified

import gov.nasa.jpf.vm.Verify;

// A counter that nobody reads is no part of the state.
public class EndlessCounting {
    public static void main(String[] args) {
        while (Verify.getBoolean()) {
            Verify.incrementCounter(0);
        }
    }
}
