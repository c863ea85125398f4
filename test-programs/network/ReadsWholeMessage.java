// expect: verified
// release: 11
// The repair of ReadAssumesWholeMessage: the server reads until it has all.
import java.io.*;
import java.net.*;

public class ReadsWholeMessage {
    public static void main(String[] args) throws Exception {
        try (ServerSocket listener = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            new Thread(() -> {
                try (Socket socket = new Socket(listener.getInetAddress(), listener.getLocalPort())) {
                    socket.getOutputStream().write("GET ".getBytes());
                    socket.getOutputStream().write("key".getBytes());
                } catch (IOException closedEarly) {
                    // The server is at fault.
                }
            }).start();
            try (Socket peer = listener.accept()) {
                assert peer.getInputStream().readNBytes(7).length == 7 : "half a request";
            }
        }
    }
}
