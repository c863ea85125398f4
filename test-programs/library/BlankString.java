// expect: same-as-java
// release: 11
import java.lang.reflect.Field;
import java.lang.reflect.Method;

/** Deserialisers make objects without a constructor, and such a string has no text at all. */
public class BlankString {
    public static void main(String[] args) throws Exception {
        Class<?> unsafe = Class.forName("sun.misc.Unsafe");
        Field instance = unsafe.getDeclaredField("theUnsafe");
        instance.setAccessible(true);
        Method allocate = unsafe.getMethod("allocateInstance", Class.class);
        Object blank = allocate.invoke(instance.get(null), String.class);
        try {
            System.out.println(blank.hashCode());
        } catch (NullPointerException expected) {
            System.out.println("no text");
        }
    }
}
