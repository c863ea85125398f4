package sample.stock;

public final class Shelf {
    private int items;

    public Shelf(int items) {
        this.items = items;
    }

    public synchronized int items() {
        return items;
    }

    public synchronized void put() {
        items++;
    }

    /** Planted: it takes no lock. */
    public void sell() {
        items--;
    }

    /** Planted: it holds one shelf while it asks for the other. */
    public synchronized void moveOneTo(Shelf other) {
        items--;
        other.put();
    }
}
