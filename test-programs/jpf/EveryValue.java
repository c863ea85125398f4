// expect: verified
// options: --outcomes
// outcome: int -1
// outcome: int 0
// outcome: int 1
// outcome: swapped 7
// outcome: swapped 8
// outcome: random 0
// outcome: random 1
// outcome: random 2
// outcome: list 5
// outcome: list -3
// outcome: empty 0
// outcome: long 8589934592
// outcome: long 1
// outcome: float 0.5
// outcome: double 1.5
// outcome: double NaN
// outcome: boolean false
// outcome: boolean true
// outcome: ordered false
// outcome: ordered true
// outcome: old false
// outcome: old true

import gov.nasa.jpf.vm.Verify;

// Each kind of choice gives the values that it gives in JPF.
public class EveryValue {
    static String choose(int kind) {
        switch (kind) {
            case 0: return "int " + Verify.getInt(-1, 1);
            case 1: return "swapped " + Verify.getInt(8, 7);
            case 2: return "random " + Verify.random(2);
            case 3: return "list " + Verify.getIntFromList(5, -3, 5);
            case 4: return "empty " + Verify.getIntFromList();
            case 5: return "long " + Verify.getLongFromList(1L << 33, 1);
            case 6: return "float " + Verify.getFloatFromList(0.5f);
            case 7: return "double " + Verify.getDoubleFromList(1.5, Double.NaN);
            case 8: return "boolean " + Verify.getBoolean();
            case 9: return "ordered " + Verify.getBoolean(false);
            case 10: return "old " + Verify.randomBool();
            default: throw new AssertionError("this kind is ignored");
        }
    }

    public static void main(String[] args) {
        assert Verify.isRunningInJPF();
        int kind = Verify.random(12);
        Verify.ignoreIf(kind > 10);
        Verify.interesting(kind == 3);
        Verify.boring(kind == 0);
        Verify.println(choose(kind));
    }
}
