// expect: verified
// races: none
// No thread comes between the test that succeeds and the rest of the method.
import heddle.Atomic;
import heddle.Verify;

public class AwaitAndGoOnInOneStep {
    @Atomic
    static class Permits {
        private int count = 1;

        void acquire() {
            Verify.await(() -> count > 0);
            count--;
        }

        void release() {
            count++;
        }
    }

    static int inside;

    public static void main(String[] args) {
        Permits permits = new Permits();
        for (int i = 0; i < 3; i++) {
            new Thread(() -> {
                permits.acquire();
                assert ++inside == 1;
                inside--;
                permits.release();
            }).start();
        }
    }
}
