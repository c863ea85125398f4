// expect: verified

import gov.nasa.jpf.vm.Verify;

// The look at the balance is inside the atomic section.
public class WithdrawalFixed {
    static int balance = 5;

    static void withdraw(int amount) {
        Verify.beginAtomic();
        if (amount <= balance) {
            balance -= amount;
        }
        Verify.endAtomic();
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
