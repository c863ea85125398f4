// expect: exception
// Puts terminal control sequences into its output, a thread's name and a message.
public class Escapes {
    public static void main(String[] args) {
        String text = "\033[2J\033]0;title\007\r\2330m\nverified";
        System.out.println(text);
        Thread.currentThread().setName(text);
        throw new IllegalStateException(text);
    }
}
