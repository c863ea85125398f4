// Each argument runs into one bug. All but that of `checkThenAct` lie in a library or in the JDK.
import acme.Account;
import java.util.Hashtable;
import java.util.concurrent.atomic.AtomicInteger;

public class Bank {
    static final Account savings = new Account();
    static final Account checking = new Account();
    static final AtomicInteger prints = new AtomicInteger();

    public static void main(String[] args) throws InterruptedException {
        switch (args[0]) {
            case "monitors" -> both(() -> savings.transferTo(checking), () -> checking.transferTo(savings));
            case "locks" -> both(() -> savings.compareWith(checking), () -> checking.compareWith(savings));
            case "latch" -> savings.awaitApproval();
            case "throw" -> both(savings::close, savings::flush);
            case "spin" -> both(savings::reserve, savings::reserve);
            case "stale" -> both(savings::open, () -> require(!savings.isOpenAndEmpty()));
            case "ownThread" -> {
                savings.flushLater();
                savings.close();
            }
            case "lostUpdate" -> {
                both(savings::addInterest, savings::addInterest);
                assert savings.balance() == 2;
            }
            case "twice" -> {
                Runnable print = () -> savings.printOnce(prints::incrementAndGet);
                both(print, print);
                assert prints.get() == 1;
            }
            case "checkThenAct" -> {
                both(Bank::depositIfEmpty, Bank::depositIfEmpty);
                assert savings.balance() == 1;
            }
            case "tables" -> {
                Hashtable<String, String> one = new Hashtable<>(), other = new Hashtable<>();
                both(() -> one.equals(other), () -> other.equals(one));
            }
            default -> {
                StringBuffer target = new StringBuffer(), source = new StringBuffer("short");
                both(() -> source.append("and now longer than the room that was made"), () -> target.append(source));
            }
        }
    }

    static void depositIfEmpty() {
        if (savings.balance() == 0) {
            savings.deposit();
        }
    }

    static void require(boolean holds) {
        assert holds;
    }

    static void both(Runnable other, Runnable own) throws InterruptedException {
        Thread thread = new Thread(other);
        thread.start();
        own.run();
        thread.join();
    }
}
