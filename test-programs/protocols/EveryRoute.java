// expect: verified

import heddle.Protocol;
import java.io.BufferedWriter;
import java.io.StringWriter;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Consumer;

// Each way to call a method counts exactly once.
public class EveryRoute {
    public static final class Sink implements Consumer<String> {
        @Override
        public void accept(String text) {}
    }

    public static void main(String[] args) throws Throwable {
        new Thread(() -> {}).start();
        Sink sink = new Sink();
        sink.accept("before the declaration");
        Protocol.of(sink, "accept accept accept accept accept accept accept");
        sink.accept("directly");
        Consumer<String> bridged = sink;
        bridged.accept("through an interface and a bridge");
        Consumer<String> reference = sink::accept;
        reference.accept("through a method reference");
        Collections.singleton("from the JDK").forEach(sink);
        Consumer.class.getMethod("accept", Object.class).invoke(sink, "by reflection");
        MethodType type = MethodType.methodType(void.class, String.class);
        MethodHandles.lookup().findVirtual(Sink.class, "accept", type).invoke(sink, "through a handle");
        sink.andThen(text -> {}).accept("through a default method");
        new Sink().accept("another object");

        List<String> list = Protocol.of(new ArrayList<>(), "add add clear");
        list.add("an overload calls another");
        Collections.synchronizedList(list).add(0, "through a wrapper");
        list.clear();

        new BufferedWriter(Protocol.of(new StringWriter(), "write close")).append('a').close();

        Object plain = Protocol.of(new Object(), "hashCode hashCode");
        plain.hashCode();
        Object.class.getMethod("hashCode").invoke(plain);

        Class<?>[] interfaces = {Runnable.class};
        Object proxy = Proxy.newProxyInstance(Sink.class.getClassLoader(), interfaces, (self, method, all) -> null);
        Protocol.of((Runnable) proxy, "run").run();
    }
}
