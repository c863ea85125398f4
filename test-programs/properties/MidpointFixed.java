// expect: verified
import heddle.Verify;

public class MidpointFixed {
    static int midpoint(int low, int high) {
        return low + (high - low) / 2;
    }

    public static void main(String[] args) {
        int low = Verify.anyOf(0, 1, Integer.MAX_VALUE - 1);
        int high = Verify.anyOf(1, 2, Integer.MAX_VALUE);
        Verify.assume(low <= high);
        int middle = midpoint(low, high);
        assert low <= middle && middle <= high : "outside";
    }
}
