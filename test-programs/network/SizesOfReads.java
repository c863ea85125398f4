// expect: verified
// release: 11
// options: --outcomes
// outcome: 1 1
// outcome: 1 3
// outcome: 1 5
// outcome: 3 3
// outcome: 3 5
// outcome: 7 5
// A read ends where a write does, and finds at least what `available` has shown.
import java.io.*;
import java.net.*;

public class SizesOfReads {
    public static void main(String[] args) throws Exception {
        ServerSocket listener = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
        Socket client = new Socket(listener.getInetAddress(), listener.getLocalPort()), server = listener.accept();
        for (int size : new int[] {1, 2, 4}) {
            client.getOutputStream().write(new byte[size]);
        }
        InputStream in = server.getInputStream();
        System.out.println(in.available() + " " + in.read(new byte[5]));
    }
}
