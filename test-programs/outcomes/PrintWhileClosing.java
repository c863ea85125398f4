// expect: verified
// release: 8
// options: --outcomes
// outcome: false
// outcome: true

// A print comes before the close or fails. It never meets a stream that is half closed.
public class PrintWhileClosing {
    public static void main(String[] args) {
        new Thread(System.err::close).start();
        System.err.print("last words");
        System.out.println(System.err.checkError());
    }
}
