// expect: same-as-java
// release: 11
// ServiceLoader finds the providers of a loader and of the JDK, and classes know their resources, packages and modules.
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.net.URLConnection;
import java.net.URLStreamHandler;
import java.nio.file.spi.FileSystemProvider;
import java.util.Collections;
import java.util.Enumeration;
import java.util.List;
import java.util.ServiceLoader;

public class ServicesAndResources {
    public interface Greeter {
        String greet();
    }

    public static class English implements Greeter {
        public String greet() {
            return "hello";
        }
    }

    static class Listing extends URLStreamHandler {
        @Override
        protected URLConnection openConnection(URL url) {
            return new URLConnection(url) {
                @Override
                public void connect() {}

                @Override
                public InputStream getInputStream() {
                    return new ByteArrayInputStream(("# providers\n" + English.class.getName() + "\n").getBytes());
                }
            };
        }
    }

    @SuppressWarnings("deprecation")
    public static void main(String[] args) throws Exception {
        ClassLoader own = ServicesAndResources.class.getClassLoader();
        ClassLoader listing = new ClassLoader(own) {
            @Override
            protected Enumeration<URL> findResources(String name) throws IOException {
                System.out.println("asked for " + name);
                return Collections.enumeration(List.of(new URL("memory", "", 0, name, new Listing())));
            }
        };
        ServiceLoader.load(Greeter.class, listing).forEach(greeter -> System.out.println(greeter.greet()));
        System.out.println(ServiceLoader.load(Greeter.class).findFirst());
        ServiceLoader.load(FileSystemProvider.class).stream().map(it -> it.type().getName()).sorted().forEach(System.out::println);

        System.out.println(own.getResource("ServicesAndResources.class").getProtocol() + " " + own.getResource("absent.txt"));
        System.out.println(Object.class.getResource("Object.class"));
        try (InputStream in = Object.class.getResourceAsStream("Object.class")) {
            System.out.println(Integer.toHexString(in.read()));
        }

        for (Class<?> type : List.of(String.class, java.sql.Date.class, java.util.logging.Level.class, English.class)) {
            ClassLoader loader = type.getClassLoader();
            System.out.println(type.getPackage() + " " + type.getModule().getName() + " " + (loader == null ? null : loader.getName()));
        }
        System.out.println(own.getDefinedPackage("") + " " + own.getDefinedPackage("no.such"));
        System.out.println(String.class.getProtectionDomain().getCodeSource());
        System.out.println(java.sql.Date.class.getProtectionDomain().getCodeSource().getLocation());
    }
}
