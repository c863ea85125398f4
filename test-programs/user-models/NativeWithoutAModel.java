// expect: unsupported
// message: @heddle.Atomic int read(byte[] p1, String p2) { return 0; }
public class NativeWithoutAModel {
    static {
        System.loadLibrary("device");
    }

    static native void reset();

    native int read(byte[] buffer, String channel);

    public static void main(String[] args) {}
}
