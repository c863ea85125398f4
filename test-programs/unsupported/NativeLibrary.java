// expect: unsupported
// release: 8
// message: the native library sensors
// The program's own native library ends the check, and the program cannot catch that.
public class NativeLibrary {
    public static void main(String[] args) {
        try {
            System.loadLibrary("sensors");
        } catch (UnsatisfiedLinkError missing) {
            System.out.println("caught");
        }
    }
}
