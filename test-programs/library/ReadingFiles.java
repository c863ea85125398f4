// expect: same-as-java
// release: 11
// Reads files of the JDK in each of the library's ways.
import java.io.File;
import java.io.FileInputStream;
import java.io.InputStream;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.Arrays;
import java.util.concurrent.Callable;
import java.util.jar.JarFile;
import java.util.stream.Stream;

public class ReadingFiles {
    static final Path HOME = Path.of(System.getProperty("java.home"));
    static final Path RELEASE = HOME.resolve("release");

    public static void main(String[] args) throws Exception {
        streams();
        channels();
        folders();
        resources();

        Path missing = HOME.resolve("missing");
        show(() -> new FileInputStream(missing.toFile()));
        show(() -> new FileInputStream(HOME.toFile()));
        show(() -> Files.readString(missing));
        show(() -> Files.readString(HOME));
        show(() -> Files.list(RELEASE));
        show(() -> Files.size(RELEASE.resolve("below")));
        show(() -> new File(missing.toFile(), "a/../b").getCanonicalPath());
    }

    static void streams() throws Exception {
        InputStream stream = new FileInputStream(RELEASE.toFile());
        System.out.println(stream.read() + " " + stream.skip(3) + " " + stream.available());
        System.out.println(new String(stream.readAllBytes()) + stream.read());
        stream.close();
        show(stream::read);
        try (RandomAccessFile file = new RandomAccessFile(RELEASE.toFile(), "r")) {
            file.seek(5);
            System.out.println(file.readLine() + " " + file.getFilePointer() + " " + file.length());
            show(() -> file.getChannel().position());
        }
        System.out.println(System.in.read());
    }

    static void channels() throws Exception {
        System.out.println(Files.readString(RELEASE).hashCode() + " " + Files.lines(RELEASE).count());
        try (FileChannel channel = FileChannel.open(RELEASE)) {
            ByteBuffer buffer = ByteBuffer.allocate(8);
            System.out.println(channel.read(buffer, 2) + " " + buffer.getLong(0) + " " + channel.size());
            System.out.println(channel.map(FileChannel.MapMode.READ_ONLY, 2, 8).getLong());
        }
    }

    static void folders() throws Exception {
        String[] names = HOME.toFile().list();
        Arrays.sort(names);
        System.out.println(Arrays.toString(names));
        try (Stream<Path> files = Files.walk(HOME.resolve("conf"))) {
            System.out.println(files.filter(Files::isRegularFile).count());
        }
        System.out.println(Files.getLastModifiedTime(RELEASE) + " " + RELEASE.toFile().lastModified());
        System.out.println(Files.exists(RELEASE) + " " + Files.isReadable(RELEASE) + " " + RELEASE.toRealPath());
    }

    static void resources() throws Exception {
        try (JarFile jar = new JarFile(HOME.resolve("lib/jrt-fs.jar").toFile())) {
            System.out.println(jar.size() + " " + jar.getManifest().getMainAttributes().size());
        }
        System.out.println(Object.class.getResourceAsStream("Object.class").readAllBytes().length);
        System.out.println(ReadingFiles.class.getResourceAsStream("ReadingFiles.class").read());
        System.out.println(ZonedDateTime.of(2020, 7, 1, 0, 0, 0, 0, ZoneId.of("Europe/Paris")));
    }

    static void show(Callable<Object> action) {
        try {
            System.out.println(action.call());
        } catch (Exception failure) {
            System.out.println(failure);
        }
    }
}
