// expect: verified
// The two states in which one like thread is ahead are the same but for what the predicates say.
import heddle.Verify;

public class EitherLeads {
    static class Worker extends Thread {
        volatile int stage;

        @Override
        public void run() {
            stage = 1;
            stage = 2;
        }
    }

    public static void main(String[] args) {
        Worker first = new Worker();
        Worker second = new Worker();
        Verify.reachable("the first leads", () -> first.stage == 1 && second.stage == 0);
        Verify.reachable("the second leads", () -> first.stage == 0 && second.stage == 1);
        first.start();
        second.start();
    }
}
