// expect: assertion
// release: 8
// needs: none

import java.time.Instant;

// Two reads of the clock need not agree.
public class TwoReadsOfTheClock {
    static class Order {
        final Instant created = Instant.now(), updated = Instant.now();
    }

    public static void main(String[] args) {
        Order order = new Order();
        assert order.created.equals(order.updated) : "a new order looks modified";
    }
}
