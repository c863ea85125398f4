// expect: property
// release: 8
// message: on empty in OUT_OF_ORDER, the state machine turnstile makes an undeclared transition to OPEN
// Emptying the coin box lets somebody through.

import heddle.StateMachine;

public class FreeTurnstile {
    enum State { LOCKED, OPEN, OUT_OF_ORDER }

    private State state = State.LOCKED;
    private int coins;

    void coin() {
        coins++;
        state = coins == 3 ? State.OUT_OF_ORDER : State.OPEN;
    }

    void empty() {
        coins = 0;
        state = State.OPEN;
    }

    public static void main(String[] args) {
        StateMachine.of("turnstile", FreeTurnstile::new, turnstile -> turnstile.state)
                .states(State.values())
                .event("coin", FreeTurnstile::coin)
                .event("push", turnstile -> turnstile.state = State.LOCKED)
                .event("empty", FreeTurnstile::empty)
                .transition(State.LOCKED, "coin", State.OPEN)
                .transition(State.LOCKED, "coin", State.OUT_OF_ORDER)
                .transition(State.OPEN, "push", State.LOCKED)
                .transition(State.OUT_OF_ORDER, "empty", State.LOCKED)
                .mustReachAll()
                .check();
    }
}
