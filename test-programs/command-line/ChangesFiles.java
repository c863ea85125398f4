// expect: verified
// release: 11
// Changes the files in the folder `data` in every way, and prints what it then finds there.
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.StringJoiner;
import java.util.concurrent.FutureTask;

public class ChangesFiles {
    public static void main(String[] args) throws Exception {
        Path data = Path.of("data");
        InputStream earlier = Files.newInputStream(data.resolve("appended"));
        FutureTask<Path> other = new FutureTask<>(() -> Files.move(data.resolve("moved"), data.resolve("renamed")));
        new Thread(other).start();
        Files.writeString(data.resolve("appended"), "+", StandardOpenOption.APPEND);
        Files.writeString(data.resolve("emptied"), "");
        Files.writeString(data.resolve("made"), "new");
        Files.delete(data.resolve("deleted"));
        other.get().resolve("inner").toFile().setReadOnly();

        StringJoiner found = new StringJoiner(" ");
        for (Path file : Files.walk(data).filter(Files::isRegularFile).toArray(Path[]::new)) {
            found.add(data.relativize(file) + "=" + Files.readString(file));
        }
        System.out.println(found + ", earlier reader: " + new String(earlier.readAllBytes()));
    }
}
