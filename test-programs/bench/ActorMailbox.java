// expect: verified
// release: 8
// args: 3 1
// An actor without a thread: the sender that finds its linked mailbox idle drains it.
// Arguments: senders, messages for each.
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;

public class ActorMailbox {
    static class Envelope {
        final int amount;
        volatile Envelope next;

        Envelope(int amount) {
            this.amount = amount;
        }
    }

    private final AtomicInteger pending = new AtomicInteger();
    private final AtomicReference<Envelope> last;
    private Envelope first = new Envelope(0);
    private int balance;

    ActorMailbox() {
        last = new AtomicReference<>(first);
    }

    void send(int amount) {
        Envelope envelope = new Envelope(amount);
        last.getAndSet(envelope).next = envelope;
        if (pending.getAndIncrement() == 0) {
            do {
                balance += receive().amount;
            } while (pending.decrementAndGet() != 0);
        }
    }

    private Envelope receive() {
        Envelope next;
        while ((next = first.next) == null) {
            // An earlier sender has yet to link its envelope.
        }
        first = next;
        return next;
    }

    static class Sender extends Thread {
        private final ActorMailbox actor;
        private final int messages;

        Sender(ActorMailbox actor, int messages) {
            this.actor = actor;
            this.messages = messages;
        }

        @Override
        public void run() {
            for (int amount = 1; amount <= messages; amount++) {
                actor.send(amount);
            }
        }
    }

    public static void main(String[] args) throws InterruptedException {
        int messages = Integer.parseInt(args[1]);
        ActorMailbox actor = new ActorMailbox();
        Thread[] senders = new Thread[Integer.parseInt(args[0])];
        for (int i = 0; i < senders.length; i++) {
            senders[i] = new Sender(actor, messages);
            senders[i].start();
        }
        for (Thread sender : senders) {
            sender.join();
        }
        assert actor.balance == senders.length * messages * (messages + 1) / 2;
    }
}
