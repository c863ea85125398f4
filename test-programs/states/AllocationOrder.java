// expect: verified
// release: 8
// args: fresh
// Three threads each publish two objects, in any order. Argument: fresh ones, or existing ones.
public class AllocationOrder {
    static class Slot {
        final Object[] existing = {new Object(), new Object()};
        volatile Object value;
    }

    static void fill(Slot slot, boolean fresh) {
        for (Object existing : slot.existing) {
            slot.value = fresh ? new Object[] {existing, new int[1]} : existing;
        }
    }

    public static void main(String[] args) throws Exception {
        boolean fresh = args[0].equals("fresh");
        for (Slot slot : new Slot[] {new Slot(), new Slot(), new Slot()}) {
            new Thread(() -> fill(slot, fresh)).start();
        }
    }
}
