// expect: same-as-java
// release: 11
// Files through java.nio.file.
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardCopyOption.*;
import static java.nio.file.StandardOpenOption.*;

import java.io.IOException;
import java.net.URI;
import java.nio.ByteBuffer;
import java.nio.MappedByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.file.*;
import java.nio.file.attribute.*;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import java.util.stream.Stream;

public class PathsAndChannels {
    static final Path ROOT = Path.of("work"), FILE = ROOT.resolve("a/file"), OTHER = ROOT.resolve("other");

    static void show(Callable<Object> action) {
        try {
            System.out.println(action.call());
        } catch (Exception e) {
            System.out.println(e);
        }
    }

    static List<Path> tree() throws IOException {
        try (Stream<Path> paths = Files.walk(ROOT)) {
            return paths.sorted(Comparator.reverseOrder()).collect(Collectors.toList());
        }
    }

    static void names() throws IOException {
        show(() -> Files.createFile(FILE));
        Files.createDirectories(ROOT.resolve("a/b"));
        show(() -> Files.writeString(FILE, "one\n"));
        show(() -> Files.readAllLines(Files.write(FILE, List.of("two"), APPEND)));
        show(() -> Files.createFile(FILE));
        show(() -> Files.createDirectory(FILE));
        show(() -> Files.readString(ROOT));
        show(() -> Files.list(FILE));
        show(() -> Files.deleteIfExists(ROOT));
        show(() -> Files.readString(Files.copy(FILE, OTHER)));
        show(() -> Files.copy(FILE, OTHER));
        show(() -> Files.move(FILE, OTHER));
        show(() -> Files.move(ROOT, ROOT.resolve("a/b/inside"), ATOMIC_MOVE));
        show(() -> Files.move(FILE, OTHER, ATOMIC_MOVE) + " " + Files.exists(FILE));
        show(() -> Files.isSameFile(Files.writeString(FILE, "new"), OTHER));
        show(() -> Files.size(Files.copy(Path.of(System.getProperty("java.home"), "release"), OTHER, REPLACE_EXISTING)));
        show(() -> Files.exists(Files.createTempFile(Files.createTempDirectory(ROOT, "t").getParent(), null, null)));
    }

    static void links() throws IOException {
        Path soft = ROOT.resolve("soft"), hard = ROOT.resolve("hard"), loop = ROOT.resolve("loop");
        show(() -> Files.readSymbolicLink(Files.createSymbolicLink(soft, Path.of("a/b"))));
        show(() -> Files.readString(soft.resolve("../file")) + soft.toRealPath().endsWith("work/a/b"));
        show(() -> Files.isDirectory(soft) + " " + Files.isDirectory(soft, NOFOLLOW_LINKS));
        show(() -> Files.readString(Files.createSymbolicLink(loop, loop.getFileName())));
        show(() -> Files.isSameFile(Files.createLink(hard, FILE), FILE) + " " + Files.getAttribute(hard, "unix:nlink"));
        Files.writeString(hard, "through the link");
        Files.delete(hard);
        show(() -> Files.readString(FILE));
    }

    static void relativeToAFolder() throws IOException {
        try (SecureDirectoryStream<Path> folder = (SecureDirectoryStream<Path>) Files.newDirectoryStream(ROOT)) {
            Path name = Path.of("made"), renamed = Path.of("a/renamed");
            folder.newByteChannel(name, Set.of(CREATE_NEW, WRITE)).close();
            folder.move(name, folder, renamed);
            show(() -> folder.getFileAttributeView(renamed, BasicFileAttributeView.class).readAttributes().size());
            folder.deleteFile(renamed);
            show(() -> { folder.deleteDirectory(Path.of("a")); return "deleted"; });
        }
    }

    static void attributes() throws IOException {
        Files.setPosixFilePermissions(FILE, PosixFilePermissions.fromString("rw-r-----"));
        Files.setLastModifiedTime(FILE, FileTime.fromMillis(1_000_000_123));
        Files.copy(FILE, OTHER, COPY_ATTRIBUTES, REPLACE_EXISTING);
        PosixFileAttributes copied = Files.readAttributes(OTHER, PosixFileAttributes.class);
        show(() -> PosixFilePermissions.toString(copied.permissions()) + " " + copied.lastModifiedTime());
        show(() -> Files.setOwner(FILE, copied.owner()) + " " + Files.getAttribute(FILE, "dos:hidden"));
        show(() -> Files.getLastModifiedTime(Files.writeString(OTHER, "later")).compareTo(copied.lastModifiedTime()));
    }

    static void channels() throws IOException {
        try (FileChannel one = FileChannel.open(FILE, READ, WRITE); FileChannel other = FileChannel.open(OTHER, READ, WRITE, DELETE_ON_CLOSE);
                FileChannel again = FileChannel.open(FILE, WRITE)) {
            show(() -> one.write(ByteBuffer.wrap("THE".getBytes()), 8) + " " + one.position() + " " + one.truncate(13).size());
            show(() -> one.transferTo(0, 100, other) + " " + one.transferFrom(other.position(0), 13, 7));
            one.force(true);
            try (FileLock lock = one.lock(); FileLock unrelated = other.lock()) {
                show(() -> lock.isValid() + " " + unrelated.isValid());
                show(again::tryLock);
            }
            show(() -> again.tryLock().isValid());
            MappedByteBuffer shared = one.map(FileChannel.MapMode.READ_WRITE, 2, 20);
            MappedByteBuffer seen = one.map(FileChannel.MapMode.READ_ONLY, 2, 4);
            shared.put(18, (byte) '!').put(19, (byte) '?').put(0, (byte) '_');
            one.map(FileChannel.MapMode.PRIVATE, 0, 4).put(0, (byte) '#');
            again.write(ByteBuffer.wrap("O".getBytes()), 3);
            show(() -> Files.readString(FILE) + " " + (char) shared.get(1) + (char) seen.get(0));
        }
        show(() -> Files.exists(OTHER));
    }

    static void archive() throws IOException {
        URI zip = URI.create("jar:" + ROOT.resolve("all.zip").toUri());
        try (FileSystem inside = FileSystems.newFileSystem(zip, Map.of("create", "true"))) {
            Files.writeString(inside.getPath("entry"), "packed");
        }
        try (FileSystem inside = FileSystems.newFileSystem(zip, Map.of())) {
            show(() -> Files.readString(inside.getPath("entry")));
        }
    }

    public static void main(String[] args) throws IOException {
        names();
        links();
        relativeToAFolder();
        attributes();
        channels();
        archive();
        show(() -> tree().size());
        for (Path path : tree()) {
            Files.delete(path);
        }
        show(() -> Files.exists(ROOT));
    }
}
