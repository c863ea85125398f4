// expect: same-as-java
// release: 17
// Reflection describes records, sealed types, nests, local classes, generic signatures and type annotations.
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import java.lang.reflect.Modifier;
import java.lang.reflect.RecordComponent;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

public class ClassStructure {
    @Retention(RetentionPolicy.RUNTIME)
    @Target({ElementType.TYPE_USE, ElementType.RECORD_COMPONENT, ElementType.PARAMETER})
    @interface Unit {
        String value() default "m";

        long scale() default 1L << 40;
    }

    sealed interface Shape permits Circle, Path {}

    record Circle(@Unit("cm") double radius) implements Shape {}

    record Path<T extends Comparable<T>>(List<@Unit(scale = 3) T> points, int... marks) implements Shape {
        Path {}
    }

    private class Inner {
        Map<String, ? super @Unit Integer>[] table;

        <E extends Exception> void fail(E cause) throws E, java.io.IOException {}
    }

    static List<String> sorted(Object[] items) {
        return Arrays.stream(items).map(String::valueOf).sorted().toList();
    }

    public static void main(String[] args) throws Exception {
        for (Class<?> shape : Shape.class.getPermittedSubclasses()) {
            System.out.println(shape.toGenericString() + " " + shape.isRecord() + " " + shape.isSealed());
            for (RecordComponent component : shape.getRecordComponents()) {
                Unit unit = component.getAnnotation(Unit.class);
                System.out.println(component + " " + component.getGenericType() + " " + component.getAccessor());
                System.out.println(component.getAnnotatedType().getType() + " " + (unit == null ? null : unit.value() + unit.scale()));
            }
            System.out.println(Arrays.toString(shape.getDeclaredConstructors()[0].getParameters()));
        }
        System.out.println(String.class.getRecordComponents() + " " + String.class.getPermittedSubclasses());

        class Local {}
        Object anonymous = new Object() {};
        for (Class<?> type : List.of(Inner.class, Local.class, anonymous.getClass(), Inner[][].class, int.class, Shape.class)) {
            System.out.println(type.getName() + " [" + type.getSimpleName() + "] " + type.getCanonicalName()
                    + " " + Modifier.toString(type.getModifiers()) + " " + type.getSuperclass()
                    + " " + type.getDeclaringClass() + " " + type.getEnclosingClass() + " " + type.getEnclosingMethod()
                    + " " + type.getNestHost() + " " + Arrays.toString(type.getInterfaces()));
        }
        System.out.println(sorted(ClassStructure.class.getDeclaredClasses()));
        System.out.println(sorted(Inner.class.getNestMembers()));
        System.out.println(Inner.class.getDeclaredField("table").getGenericType());
        System.out.println(Inner.class.getDeclaredField("table").getAnnotatedType().toString().contains("Unit("));
        System.out.println(Inner.class.getDeclaredMethod("fail", Exception.class).toGenericString());
        for (String name : List.of("[I", "[[Ljava.lang.String;", "int", "java/lang/String", "[Lno.Such;", "[V", "", "a..b")) {
            try {
                System.out.println(Class.forName(name));
            } catch (ClassNotFoundException e) {
                System.out.println(e);
            }
        }
    }
}
