// expect: assertion
// release: 11
// needs: arbitrary
// Linux picks a free port at random.
import java.net.*;

public class PortsAscend {
    public static void main(String[] args) throws Exception {
        InetAddress host = InetAddress.getLoopbackAddress();
        int first = new ServerSocket(0, 1, host).getLocalPort(), second = new ServerSocket(0, 1, host).getLocalPort();
        assert first < second;
    }
}
