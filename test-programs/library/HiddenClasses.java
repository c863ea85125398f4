// expect: same-as-java
// release: 17
// Hidden classes from the same bytes are distinct, carry class data, and may join their host's nest.
import java.io.InputStream;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodHandles.Lookup;
import java.lang.invoke.MethodHandles.Lookup.ClassOption;
import java.util.function.Supplier;

public class HiddenClasses {
    public static void main(String[] args) throws Exception {
        byte[] bytes;
        try (InputStream in = HiddenClasses.class.getResourceAsStream("HiddenTemplate.class")) {
            bytes = in.readAllBytes();
        }
        Lookup lookup = MethodHandles.lookup();
        Class<?> first = lookup.defineHiddenClassWithClassData(bytes, "one", true).lookupClass();
        System.out.println("defined");
        Class<?> second = lookup.defineHiddenClassWithClassData(bytes, "two", false, ClassOption.NESTMATE).lookupClass();
        System.out.println("defined");
        for (Class<?> type : new Class<?>[] {first, second}) {
            System.out.println(((Supplier<?>) type.getDeclaredConstructor().newInstance()).get());
            System.out.println(type.isHidden() + " " + type.getName().startsWith("HiddenTemplate/0x") + " " + type.getCanonicalName());
            System.out.println((type.getNestHost() == HiddenClasses.class) + " " + (type.getNestHost() == type));
            System.out.println(type.getProtectionDomain() == HiddenClasses.class.getProtectionDomain());
            try {
                Class.forName(type.getName());
            } catch (ClassNotFoundException expected) {
                System.out.println("has no name to find it by");
            }
        }
        System.out.println(first == second);
    }
}

class HiddenTemplate implements Supplier<String> {
    static final String DATA;

    static {
        try {
            DATA = MethodHandles.classData(MethodHandles.lookup(), "_", String.class);
        } catch (IllegalAccessException e) {
            throw new AssertionError(e);
        }
        System.out.println("initialised with " + DATA);
    }

    @Override
    public String get() {
        return DATA + " " + (getClass() == HiddenTemplate.class);
    }
}
