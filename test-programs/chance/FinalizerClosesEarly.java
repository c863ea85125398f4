// expect: assertion
// release: 8
// needs: none

// The owner is garbage while its handle is still in use, so its finalizer can close that.
public class FinalizerClosesEarly {
    static class Handle {
        volatile boolean isOpen = true;
    }

    static class Owner {
        final Handle handle = new Handle();

        @Override
        @SuppressWarnings({"deprecation", "removal"})
        protected void finalize() {
            handle.isOpen = false;
        }
    }

    public static void main(String[] args) {
        Handle handle = new Owner().handle;
        System.gc();
        assert handle.isOpen;
    }
}
