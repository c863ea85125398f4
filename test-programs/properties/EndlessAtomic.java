// expect: incomplete
// message: an atomic block
import heddle.Verify;

public class EndlessAtomic {
    public static void main(String[] args) {
        Verify.atomic(() -> {
            while (Verify.anyBoolean()) {}
        });
    }
}
