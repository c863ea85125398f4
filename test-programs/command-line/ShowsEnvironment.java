// expect: verified
// Prints what it sees of its working directory and its variables.
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.TimeZone;

public class ShowsEnvironment {
    public static void main(String[] args) throws IOException {
        System.out.println(System.getenv().keySet().size() + " " + System.getenv("OWNER"));
        System.out.println(TimeZone.getDefault().getID());
        System.out.println(System.getProperty("user.dir"));
        System.out.println(Paths.get(".").toRealPath());
        Path link = Paths.get("/proc/self/cwd");
        assert !Files.exists(link) || link.toRealPath().equals(Paths.get(".").toRealPath());
        if (new File("owner.txt").exists()) {
            System.out.println(Files.readAllLines(Paths.get("owner.txt")));
        }
    }
}
