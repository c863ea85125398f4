// expect: same-as-java
// release: 8

// A class whose initialiser has failed stays unusable, however hard the failure is to describe.
public class AwkwardInitFailures {
    static class Secretive extends RuntimeException {
        @Override
        public String getMessage() {
            throw new IllegalStateException();
        }
    }

    static class Refusing {
        static int value = refuse();

        static int refuse() {
            throw new Secretive();
        }
    }

    static class Bottomless {
        static int value = descend();

        static int descend() {
            return descend() + 1;
        }
    }

    /** Starts the initialiser with room for hardly a frame. */
    static int useNearTheLimit() {
        try {
            return useNearTheLimit();
        } catch (StackOverflowError overflow) {
            return Bottomless.value;
        }
    }

    static void show(java.util.function.IntSupplier use) {
        try {
            System.out.println(use.getAsInt());
        } catch (LinkageError failure) {
            System.out.println(failure.getClass().getName());
        }
    }

    public static void main(String[] args) {
        show(() -> Refusing.value);
        show(() -> Refusing.value);
        show(AwkwardInitFailures::useNearTheLimit);
        show(() -> Bottomless.value);
    }
}
