// expect: exception
// release: 8
// args: 18
// options: --strategy user
// message: ArrayIndexOutOfBoundsException

import heddle.Verify;

// Packets that come early wait in a buffer, which is one too small if the first packet comes last.
// The program asks for full buffers first. The argument is the number of packets.
public class ReorderBuffer {
    final boolean[] arrived;
    final byte[] buffer;
    int expected;
    int waiting;

    ReorderBuffer(int packets) {
        arrived = new boolean[packets + 1];
        buffer = new byte[packets - 2];
    }

    synchronized void receive(int packet) {
        arrived[packet] = true;
        if (packet == expected) {
            while (arrived[++expected]) {
                buffer[--waiting] = 0;
            }
        } else {
            buffer[waiting++] = 1;
        }
        Verify.priority(waiting);
        Verify.boring(expected > 0);
    }

    public static void main(String[] args) {
        int packets = Integer.parseInt(args[0]);
        ReorderBuffer receiver = new ReorderBuffer(packets);
        for (int next = 0; next < packets; next++) {
            int packet = next;
            new Thread(() -> receiver.receive(packet)).start();
        }
    }
}
