package jdk.internal.heddle;

import java.nio.ByteBuffer;

/** What JNI's {@code NewDirectByteBuffer} does. */
final class Buffers {
    private Buffers() {}

    static ByteBuffer wrap(long address, int length) {
        ByteBuffer buffer = allocate();
        construct(buffer, address, length);
        return buffer;
    }

    private static native ByteBuffer allocate();

    private static native void construct(ByteBuffer buffer, long address, long length);
}
