// expect: verified
// Prints what the boot has told it and some identity hashes. With the argument `race`, it can fail.
import java.io.File;
import java.nio.file.Paths;
import java.util.Locale;
import java.util.TreeSet;

public class ShowsLaunch {
    static volatile int count;

    public static void main(String[] args) throws InterruptedException {
        for (String name : new TreeSet<>(System.getProperties().stringPropertyNames())) {
            System.out.println(name + "=" + System.getProperty(name));
        }
        System.out.println("file " + new File("x").getAbsolutePath());
        System.out.println("path " + Paths.get("x").toAbsolutePath());
        System.out.println("resource " + (ShowsLaunch.class.getResource("/resource.txt") != null));
        System.out.println("processors " + Runtime.getRuntime().availableProcessors());
        System.out.println("locale " + Locale.getDefault());

        Object early = new Object();
        Thread other = new Thread(() -> count++);
        other.start();
        count++;
        other.join();
        Object[] objects = {early, new Object(), other, System.out, String.class, "main", args};
        for (Object object : objects) {
            System.out.println("hash " + System.identityHashCode(object));
        }
        assert count == 2 || args.length == 0 || !args[0].equals("race");
    }
}
