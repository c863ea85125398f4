// expect: verified

import heddle.Protocol;
import heddle.Verify;
import java.util.ArrayList;
import java.util.List;

// An execution that is dropped has not ended, and the calls of a predicate do not count.
public class DroppedExecution {
    public static void main(String[] args) {
        List<String> names = Protocol.of(new ArrayList<>(), "add size clear");
        Verify.invariant("at most one", () -> names.size() <= 1);
        names.add("a");
        Verify.assume(Verify.anyBoolean());
        names.size();
        names.clear();
    }
}
