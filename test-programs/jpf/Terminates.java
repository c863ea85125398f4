// expect: incomplete
// message: Verify.terminateSearch

import gov.nasa.jpf.vm.Verify;

// JPF would say that it has found no error.
public class Terminates {
    public static void main(String[] args) {
        if (Verify.getBoolean()) {
            Verify.terminateSearch();
        }
    }
}
