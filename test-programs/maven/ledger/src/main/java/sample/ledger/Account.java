package sample.ledger;

public final class Account {
    private int balance;

    public Account(int balance) {
        this.balance = balance;
    }

    public synchronized int balance() {
        return balance;
    }

    public synchronized void deposit(int amount) {
        balance += amount;
    }

    /** Planted: it takes no lock. */
    public void addInterest(int amount) {
        balance += amount;
    }

    /** Planted: it holds one account while it asks for the other. */
    public synchronized void transferTo(Account other, int amount) {
        balance -= amount;
        other.deposit(amount);
    }
}
