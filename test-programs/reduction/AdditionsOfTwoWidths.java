// expect: verified
// options: --strategy dfs --outcomes
// outcome: 1
// outcome: 4294967297
// The wider addition carries into the upper half only if it comes first.
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

public class AdditionsOfTwoWidths {
    static final VarHandle INTS = MethodHandles.byteBufferViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);
    static final VarHandle LONGS = MethodHandles.byteBufferViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

    public static void main(String[] args) throws InterruptedException {
        ByteBuffer buffer = ByteBuffer.allocateDirect(16).alignedSlice(8);
        INTS.getAndAdd(buffer, 0, -1);
        LONGS.getAndAdd(buffer, 0, 0L);
        Thread narrow = new Thread(() -> { INTS.getAndAdd(buffer, 0, 1); });
        Thread wide = new Thread(() -> { LONGS.getAndAdd(buffer, 0, 1L); });
        narrow.start();
        wide.start();
        narrow.join();
        wide.join();
        System.out.println((long) LONGS.getVolatile(buffer, 0));
    }
}
