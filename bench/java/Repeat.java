import java.lang.reflect.Method;
import java.util.Arrays;

/** Calls a program's main many times. Arguments: how often, the main class, and its arguments. */
public class Repeat {
    public static void main(String[] args) throws ReflectiveOperationException {
        Method main = Class.forName(args[1]).getMethod("main", String[].class);
        Object arguments = Arrays.copyOfRange(args, 2, args.length);
        for (long left = Long.parseLong(args[0]); left > 0; left--) {
            main.invoke(null, arguments);
        }
    }
}
