// expect: unsupported
public class Native {
    static native void beep();

    public static void main(String[] args) {
        beep();
    }
}
