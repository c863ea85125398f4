// expect: verified
// races: none
import heddle.Atomic;
import heddle.Replaces;

public class ObjectsHaveTheirOwnModels {
    static class Counter {
        native long add(long amount);
    }

    @Replaces(Counter.class)
    static class CounterModel {
        private long sum;

        @Atomic
        long add(long amount) {
            return sum += amount;
        }
    }

    public static void main(String[] args) throws InterruptedException {
        Counter shared = new Counter();
        Runnable adder = () -> {
            assert new Counter().add(5) == 5;
            shared.add(1);
        };
        Thread other = new Thread(adder);
        other.start();
        adder.run();
        other.join();
        assert shared.add(0) == 2;
    }
}
