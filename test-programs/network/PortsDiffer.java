// expect: verified
// release: 11
// All that PortsAscend may rely on.
import java.net.*;

public class PortsDiffer {
    public static void main(String[] args) throws Exception {
        InetAddress host = InetAddress.getLoopbackAddress();
        int first = new ServerSocket(0, 1, host).getLocalPort(), second = new ServerSocket(0, 1, host).getLocalPort();
        assert first != second && first > 1023 && second > 1023;
    }
}
