// expect: assertion
// message: overdrawn

import gov.nasa.jpf.vm.Verify;

// Each withdrawal is atomic, but the look at the balance comes before it.
public class Withdrawal {
    static int balance = 5;

    static void withdraw(int amount) {
        if (amount <= balance) {
            Verify.beginAtomic();
            balance -= amount;
            Verify.endAtomic();
        }
    }

    public static void main(String[] args) throws InterruptedException {
        int first = Verify.getInt(1, 3);
        int second = Verify.getIntFromList(1, 3, 9);
        Verify.ignoreIf(second > balance);
        Thread other = new Thread(() -> withdraw(first), "other");
        other.start();
        withdraw(second);
        other.join();
        assert balance >= 0 : "overdrawn";
    }
}
