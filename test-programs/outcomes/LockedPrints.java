// expect: verified
// release: 8
// options: --outcomes
// outcome: abc
// outcome: cab
// printf holds the stream's lock while it formats, so no other print comes between its parts.
public class LockedPrints {
    public static void main(String[] args) {
        new Thread(() -> System.out.print("c")).start();
        System.out.printf("%s%s", new StringBuilder("a"), new StringBuilder("b"));
    }
}
