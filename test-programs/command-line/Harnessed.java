// expect: verified
// release: 8
// The argument picks a use or a misuse of Linearizability or StateMachine.

import heddle.Linearizability;
import heddle.StateMachine;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;

public class Harnessed {
    static Linearizability<List<Integer>> lists() {
        return Linearizability.of(ArrayList::new);
    }

    static Linearizability<AtomicInteger> counters() {
        return Linearizability.of(AtomicInteger::new).operation("get()", AtomicInteger::get);
    }

    static void print(String operation) {
        System.out.println(Thread.currentThread().getName() + ":" + operation);
    }

    static StateMachine<AtomicInteger> dial() {
        return StateMachine.of("dial", AtomicInteger::new, AtomicInteger::get).states(0, 1);
    }

    /** Its state is static. A search that tries `step` first comes to 9 by the longest way. */
    static class Ladder {
        static int rung;

        static StateMachine<Ladder> chart() {
            return StateMachine.of("ladder", Ladder::new, ladder -> rung == 9 ? "Top" : "Below")
                    .states("Below", "Top")
                    .event("step", ladder -> rung = (rung + 1) % 2000)
                    .event("leap", ladder -> rung = (rung + 4) % 2000)
                    .transition("Below", "step", "Top")
                    .transition("Below", "leap", "Top");
        }
    }

    public static void main(String[] args) {
        AtomicInteger only = new AtomicInteger();
        switch (args[0]) {
            case "scenarios":
                Linearizability.of(Object::new, Object::new)
                        .action("a", object -> print("a"), reference -> {})
                        .action("b", object -> print("b"), reference -> {})
                        .check();
                break;
            case "queue":
                Linearizability.of(ConcurrentLinkedQueue::new)
                        .operation("offerIfEmpty()", queue -> queue.isEmpty() && queue.offer(1))
                        .operation("poll()", Queue::poll)
                        .check();
                break;
            case "two-checks":
                counters().operation("next()", AtomicInteger::incrementAndGet).check();
                counters().operation("next()", it -> it.getAndSet(it.get() + 1)).check();
                break;
            case "no-operation":
                lists().check();
                break;
            case "no-thread":
                counters().threads(0);
                break;
            case "too-many":
                counters().threads(1 << 16).calls(1 << 16).check();
                break;
            case "same-name":
                counters().operation("get()", AtomicInteger::intValue);
                break;
            case "null-operation":
                counters().action("clear()", null);
                break;
            case "one-object":
                Linearizability.of(() -> only).operation("get()", AtomicInteger::get).check();
                break;
            case "view":
                lists().action("add(1)", list -> list.add(1)).operation("all()", list -> list).threads(1).check();
                break;
            case "identity":
                counters().operation("token()", counter -> new Object()).check();
                break;
            case "always-waits":
                counters().waitsUntil(counter -> counter.get() > 0).check();
                break;
            case "ladder":
                Ladder.chart().check();
                break;
            case "two-machines":
                dial().event("up", AtomicInteger::incrementAndGet).transition(0, "up", 1).check();
                Ladder.chart().check();
                break;
            case "rivals":
                StateMachine.of("pair", Object::new, it -> new String[] {"A", "B"}).states("A", "B").check();
                break;
            case "throws":
                dial().event("up", it -> { throw new java.io.IOException("stuck"); }).transition(0, "up", 1).check();
                break;
            case "inline":
                StateMachine.of("inline", Object::new, it -> "A").states("A").check();
                break;
            case "no-state":
                StateMachine.of("empty", Object::new, it -> "A").check();
                break;
            case "unknown-state":
                dial().event("up", AtomicInteger::incrementAndGet).transition(0, "up", 2);
                break;
            case "unknown-event":
                dial().transition(0, "up", 1);
                break;
            case "same-state":
                dial().substates(0, "1");
                break;
            case "mixed-children":
                dial().substates(0, "A").regions(0, "B");
                break;
            default:
                throw new IllegalArgumentException(args[0]);
        }
    }
}
