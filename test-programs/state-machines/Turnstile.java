// expect: verified
// release: 8
// options: --livelocks
// The twin of FreeTurnstile. That events may come for ever is no livelock.

import heddle.StateMachine;

public class Turnstile {
    enum State { LOCKED, OPEN, OUT_OF_ORDER }

    private State state = State.LOCKED;
    private int coins;

    void coin() {
        coins++;
        state = coins == 3 ? State.OUT_OF_ORDER : State.OPEN;
    }

    void empty() {
        coins = 0;
        state = State.LOCKED;
    }

    public static void main(String[] args) {
        StateMachine.of("turnstile", Turnstile::new, turnstile -> turnstile.state)
                .states(State.values())
                .event("coin", Turnstile::coin)
                .event("push", turnstile -> turnstile.state = State.LOCKED)
                .event("empty", Turnstile::empty)
                .transition(State.LOCKED, "coin", State.OPEN)
                .transition(State.LOCKED, "coin", State.OUT_OF_ORDER)
                .transition(State.OPEN, "push", State.LOCKED)
                .transition(State.OUT_OF_ORDER, "empty", State.LOCKED)
                .mustReachAll()
                .check();
    }
}
