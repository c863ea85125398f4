class Seed00000000 {
    static Object[] slots = new String[1];
    volatile int count;

    static {
        Seed00000000 own = new Seed00000000();
        try {
            own.store(own);
        } catch (ArrayStoreException | NullPointerException caught) {
            slots[0] = "caught";
        }
        assert own.count == 0 : slots[0];
    }

    synchronized void store(Object value) {
        synchronized (slots) {
            try {
                slots[count] = value;
            } finally {
                count++;
            }
        }
    }
}
