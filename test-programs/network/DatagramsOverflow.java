// expect: verified
// A buffer of the default size keeps as many datagrams as on Linux, and drops the rest.

import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.DatagramChannel;

public class DatagramsOverflow {
    static int kept(int length) throws Exception {
        try (DatagramChannel receiver = DatagramChannel.open(); DatagramChannel sender = DatagramChannel.open()) {
            receiver.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0)).configureBlocking(false);
            for (int i = 0; i < 120; i++) {
                sender.send(ByteBuffer.allocate(length), receiver.getLocalAddress());
            }
            int count = 0;
            while (receiver.receive(ByteBuffer.allocate(length)) != null) {
                count++;
            }
            return count;
        }
    }

    public static void main(String[] args) throws Exception {
        assert kept(1000) == 92;
        assert kept(2000) == 48;
        assert kept(8192) == 12;
    }
}
