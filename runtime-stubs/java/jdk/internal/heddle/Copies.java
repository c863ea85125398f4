package jdk.internal.heddle;

import java.lang.reflect.Array;
import jdk.internal.misc.Unsafe;

/** Bulk copies in pieces, between which other threads may run. The arguments have been checked. */
final class Copies {
    private Copies() {}

    static Object copyFields(Object from, Object to) {
        int position = 0;
        while (copyField(from, to, position)) {
            position++;
        }
        return to;
    }

    static Object cloneArray(Object array) {
        int length = Array.getLength(array);
        Object copy = Array.newInstance(array.getClass().getComponentType(), length);
        copyElements(array, 0, copy, 0, length);
        return copy;
    }

    static void copyElements(Object from, int start, Object to, int at, int count) {
        boolean isBackward = from == to && start < at;
        for (int i = 0; i < count; i++) {
            int position = isBackward ? count - 1 - i : i;
            // Going through an array of the thread's own lets others run between read and write.
            Object element = Array.newInstance(from.getClass().getComponentType(), 1);
            System.arraycopy(from, start + position, element, 0, 1);
            System.arraycopy(element, 0, to, at + position, 1);
        }
    }

    static void copyMemory(Object from, long start, Object to, long at, long length, int unit, boolean swaps) {
        Unsafe unsafe = Unsafe.getUnsafe();
        boolean isBackward = from == to && start < at;
        for (long done = 0; done < length; done += unit) {
            long offset = isBackward ? length - unit - done : done;
            if (unit == Long.BYTES) {
                long value = unsafe.getLong(from, start + offset);
                unsafe.putLong(to, at + offset, swaps ? Long.reverseBytes(value) : value);
            } else if (unit == Integer.BYTES) {
                int value = unsafe.getInt(from, start + offset);
                unsafe.putInt(to, at + offset, swaps ? Integer.reverseBytes(value) : value);
            } else if (unit == Short.BYTES) {
                short value = unsafe.getShort(from, start + offset);
                unsafe.putShort(to, at + offset, swaps ? Short.reverseBytes(value) : value);
            } else {
                unsafe.putByte(to, at + offset, unsafe.getByte(from, start + offset));
            }
        }
    }

    /** Returns false if the objects have no field at this position. */
    private static native boolean copyField(Object from, Object to, int position);
}
