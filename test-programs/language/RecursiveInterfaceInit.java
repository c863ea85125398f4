// expect: same-as-java
// release: 8
// A subclass that is initialised while its superclass is does not initialise that one's interfaces.
public class RecursiveInterfaceInit {
    static int note(String name) {
        System.out.println(name);
        return 0;
    }

    interface First {
        int VALUE = note("First, with " + new Child().getClass().getSimpleName());

        default void first() {}
    }

    interface Second {
        int VALUE = note("Second");

        default void second() {}
    }

    interface Own {
        int VALUE = note("Own");

        default void own() {}
    }

    static class Parent implements First, Second {}

    static class Child extends Parent implements Own {}

    public static void main(String[] args) {
        new Parent();
    }
}
