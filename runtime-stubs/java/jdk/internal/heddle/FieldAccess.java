package jdk.internal.heddle;

import java.lang.reflect.Field;
import jdk.internal.reflect.FieldAccessor;

/** Reads and writes a field for core reflection. */
final class FieldAccess implements FieldAccessor {
    private Field field;

    private FieldAccess() {}

    @Override
    public native Object get(Object holder);

    @Override
    public native void set(Object holder, Object value);

    @Override
    public native boolean getBoolean(Object holder);

    @Override
    public native void setBoolean(Object holder, boolean value);

    @Override
    public native byte getByte(Object holder);

    @Override
    public native void setByte(Object holder, byte value);

    @Override
    public native char getChar(Object holder);

    @Override
    public native void setChar(Object holder, char value);

    @Override
    public native short getShort(Object holder);

    @Override
    public native void setShort(Object holder, short value);

    @Override
    public native int getInt(Object holder);

    @Override
    public native void setInt(Object holder, int value);

    @Override
    public native long getLong(Object holder);

    @Override
    public native void setLong(Object holder, long value);

    @Override
    public native float getFloat(Object holder);

    @Override
    public native void setFloat(Object holder, float value);

    @Override
    public native double getDouble(Object holder);

    @Override
    public native void setDouble(Object holder, double value);
}
