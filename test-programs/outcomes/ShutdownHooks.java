// expect: verified
// release: 8
// options: --outcomes
// outcome: main\nfirst\nsecond
// outcome: main\nsecond\nfirst
// Shutdown hooks run after the last thread, in any order.
public class ShutdownHooks {
    public static void main(String[] args) throws Exception {
        Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.println("first")));
        Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.println("second")));
        System.out.println("main");
    }
}
