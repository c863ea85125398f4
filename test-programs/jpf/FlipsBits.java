// expect: unsupported
// message: gov.nasa.jpf.vm.Verify.getBitFlip

import gov.nasa.jpf.vm.Verify;

// The program cannot catch the lack of a method.
public class FlipsBits {
    public static void main(String[] args) {
        try {
            Verify.getBitFlip(0, 1);
        } catch (LinkageError missing) {
            System.out.println("carries on");
        }
    }
}
