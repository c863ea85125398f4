// expect: verified
// options: --outcomes
// outcome: 7 null real! 42 refused
// Models of a native, of Java code and of a constructor. A stand-in can call the real method.
import heddle.Replaces;
import java.io.IOException;

public class ReplacesTheJdk {
    static class Greeter {
        static int answer;

        static {
            if (true) {
                throw new IllegalStateException();
            }
        }

        String name = "set";

        Greeter(int unused) {}

        String greet() {
            return "real";
        }
    }

    @Replaces(name = "ReplacesTheJdk$Greeter")
    static class GreeterModel {
        static void $clinit() {
            Greeter.answer = 42;
        }

        static void $init(Greeter greeter, int unused) {}

        static String greet(Greeter greeter) {
            return greeter.greet() + "!";
        }
    }

    @Replaces(Runtime.class)
    static class RuntimeModel {
        static long freeMemory(Runtime runtime) {
            return 7;
        }
    }

    @Replaces(ProcessBuilder.class)
    static class ProcessModel {
        private final ProcessBuilder builder;

        ProcessModel(ProcessBuilder builder) {
            this.builder = builder;
        }

        Process start() throws IOException {
            throw new IOException(builder.command().get(0));
        }
    }

    public static void main(String[] args) {
        Greeter greeter = new Greeter(1);
        try {
            new ProcessBuilder("refused").start();
        } catch (IOException failure) {
            System.out.println(Runtime.getRuntime().freeMemory() + " " + greeter.name + " " + greeter.greet() + " "
                    + Greeter.answer + " " + failure.getMessage());
        }
    }
}
