// expect: assertion
// release: 8
// needs: arbitrary

// Methods are not reflected in the order of the source.
public class MemberOrder {
    static class Steps {
        void open() {}

        void close() {}
    }

    public static void main(String[] args) {
        assert Steps.class.getDeclaredMethods()[0].getName().equals("open");
    }
}
