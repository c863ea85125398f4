// expect: verified
// release: 8
// Does nothing, so a check of it costs only the start-up.
public class EmptyMain {
    public static void main(String[] args) {}
}
