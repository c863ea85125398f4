// expect: verified
// args: wait?
// Declares its arguments as the protocol of a thread, which it starts.
public class DeclaresProtocol {
    public static void main(String[] args) {
        heddle.Protocol.of(new Thread(), args.length == 0 ? null : String.join(" ", args)).start();
    }
}
