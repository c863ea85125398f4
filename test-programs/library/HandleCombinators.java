// expect: same-as-java
// release: 17
// Lookups, combinators, and the parts of the JDK that are built on method handles.
import static java.lang.invoke.MethodHandles.*;
import static java.lang.invoke.MethodType.methodType;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.lang.invoke.LambdaMetafactory;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandleProxies;
import java.lang.invoke.MethodType;
import java.lang.invoke.SwitchPoint;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.util.List;
import java.util.function.IntBinaryOperator;

public class HandleCombinators {
    public interface Greeter {
        default String greet(String name) {
            return "hello " + name;
        }
    }

    static class Silent implements Greeter {}

    static class Late {
        static {
            System.out.println("initialised");
        }

        static String name() {
            return new Throwable().getStackTrace()[1].getMethodName();
        }
    }

    record Point(int x, double y, String label) implements Serializable {}

    interface Action {
        Object run() throws Throwable;
    }

    private long total;

    static int add(int a, int b) {
        return a + b;
    }

    static int cleanUp(Throwable failure, int result) {
        return -result;
    }

    @Override
    public String toString() {
        return "total " + total;
    }

    @Override
    public int hashCode() {
        return 1;
    }

    @Override
    public boolean equals(Object other) {
        return true;
    }

    static void show(String label, Action action) {
        try {
            System.out.println(label + ": " + action.run());
        } catch (Throwable e) {
            System.out.println(label + ": " + e.getClass().getName());
        }
    }

    static Object copy(Object value) throws Exception {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
            out.writeObject(value);
        }
        return new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject();
    }

    public static void main(String[] args) throws Throwable {
        Lookup lookup = lookup();
        Class<?> self = HandleCombinators.class;
        HandleCombinators it = new HandleCombinators();
        MethodType binary = methodType(int.class, int.class, int.class);
        MethodHandle add = lookup.findStatic(self, "add", binary);
        MethodHandle late = lookup.findStatic(Late.class, "name", methodType(String.class));
        System.out.println("found");
        System.out.println((String) late.invokeExact());

        lookup.unreflectSetter(self.getDeclaredField("total")).invoke(it, 12);
        MethodHandle text = lookup.unreflect(Object.class.getMethod("toString"));
        MethodHandle greet = lookup.findVirtual(Silent.class, "greet", methodType(String.class, String.class));
        MethodType equality = methodType(boolean.class, Object.class);
        show("virtual", () -> text.invoke(it));
        show("special", () -> lookup.findSpecial(Object.class, "equals", equality, self).invoke(it, "other"));
        show("default", () -> greet.invoke(new Silent(), "you") + " " + lookup.revealDirect(greet));
        show("varargs", () -> lookup.findStatic(List.class, "of", methodType(List.class, Object[].class)).invoke(1, 2));
        show("clone", () -> lookup.findVirtual(int[].class, "clone", methodType(Object.class)).type());
        MethodHandle forName = lookup.findStatic(Class.class, "forName", methodType(Class.class, String.class));
        show("caller", () -> forName.invoke("HandleCombinators"));
        show("missing", () -> lookup.findVirtual(self, "absent", binary));
        show("no field", () -> lookup.findGetter(self, "total", int.class));
        show("static", () -> lookup.findVirtual(self, "add", binary));
        show("private", () -> lookup.findGetter(String.class, "value", byte[].class));
        show("null", () -> text.invoke((Object) null));
        show("cast", () -> add.invoke((Object) "one", 2));
        show("reflective", () -> MethodHandle.class.getMethod("invoke", Object[].class).invoke(add, (Object) args));

        MethodHandle isEmpty = lookup.findVirtual(String.class, "isEmpty", methodType(boolean.class));
        MethodHandle none = dropArguments(constant(String.class, "none"), 0, String.class);
        MethodHandle guarded = guardWithTest(isEmpty, none, identity(String.class));
        MethodHandle cleanUp = lookup.findStatic(self, "cleanUp", methodType(int.class, Throwable.class, int.class));
        show("guard", () -> guarded.invoke("") + " " + guarded.invoke("some"));
        show("loop", () -> countedLoop(constant(int.class, 200), null, add).invoke());
        show("finally", () -> tryFinally(add, cleanUp).invoke(1, 2));
        show("fold", () -> foldArguments(add, identity(int.class)).invoke(21));
        show("invoker", () -> exactInvoker(binary).invoke(add, 3, 4));
        show("explicit", () -> explicitCastArguments(add, methodType(byte.class, double.class, long.class)).invoke(99.9, 99));
        SwitchPoint point = new SwitchPoint();
        MethodHandle switched = point.guardWithTest(identity(String.class), none);
        show("valid", () -> switched.invoke("still"));
        SwitchPoint.invalidateAll(new SwitchPoint[] {point});
        show("invalid", () -> switched.invoke("still"));

        MethodType factory = methodType(IntBinaryOperator.class);
        MethodHandle maker = LambdaMetafactory.metafactory(lookup, "applyAsInt", factory, binary, add, binary).getTarget();
        show("metafactory", () -> ((IntBinaryOperator) maker.invokeExact()).applyAsInt(5, 6));
        show("proxies", () -> MethodHandleProxies.asInterfaceInstance(IntBinaryOperator.class, add).applyAsInt(7, 8));
        Class<?>[] interfaces = {Greeter.class};
        Object proxy = Proxy.newProxyInstance(self.getClassLoader(), interfaces, InvocationHandler::invokeDefault);
        show("invokeDefault", () -> ((Greeter) proxy).greet("proxy"));
        show("record", () -> copy(new Point(1, 2.5, "here")));
    }
}
