// expect: same-as-java
// release: 11
// Files through java.io.
import java.io.File;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.FileWriter;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.RandomAccessFile;
import java.util.Arrays;
import java.util.Random;
import java.util.TreeSet;
import java.util.concurrent.Callable;

public class StreamsOnFiles {
    static void show(Callable<Object> action) {
        try {
            System.out.println(action.call());
        } catch (Exception e) {
            System.out.println(e);
        }
    }

    static byte[] content(File file) throws IOException {
        try (FileInputStream in = new FileInputStream(file)) {
            return in.readAllBytes();
        }
    }

    static void names(File root, File file) throws IOException {
        File inner = new File(root, "a/b");
        show(() -> inner.mkdir() + " " + inner.mkdirs() + " " + inner.mkdirs() + " " + inner.isDirectory());
        show(() -> new File(root, "missing/x").createNewFile());
        show(() -> new FileOutputStream(inner));
        show(() -> new FileOutputStream(new File(file, "x")));
        show(() -> new FileInputStream(new File(root, "missing")));
        show(() -> inner.getParentFile().delete() + " " + file.renameTo(inner) + " " + inner.renameTo(file));
        show(() -> new TreeSet<>(Arrays.asList(root.list())));
        show(() -> new File(inner, "../../a/./nothing/../x").getCanonicalPath().endsWith("/work/a/x"));
        show(() -> inner.getParentFile().renameTo(new File(root, "c")) + " " + inner.exists());
        show(() -> new File(root, "c/b").delete() + " " + new File(root, "c").delete());
    }

    static void randomAccess(File file) throws IOException {
        Random random = new Random(1);
        try (RandomAccessFile data = new RandomAccessFile(file, "rw")) {
            for (int round = 0; round < 60; round++) {
                byte[] bytes = new byte[random.nextInt(2500)];
                random.nextBytes(bytes);
                data.seek(random.nextInt(6000));
                if (round % 3 == 0) {
                    data.setLength(random.nextInt(6000));
                } else {
                    data.write(bytes);
                }
                System.out.println(data.getFilePointer() + " " + data.length() + " " + Arrays.hashCode(content(file)));
            }
            data.getFD().sync();
        }
        try (RandomAccessFile data = new RandomAccessFile(file, "r")) {
            show(() -> { data.write(1); return "wrote"; });
        }
    }

    public static void main(String[] args) throws IOException {
        File root = new File("work"), file = new File(root, "notes.txt");
        show(() -> root.mkdir() + " " + file.createNewFile() + " " + file.createNewFile());
        try (PrintWriter out = new PrintWriter(file)) {
            out.println("first");
        }
        try (FileWriter one = new FileWriter(file, true); FileWriter other = new FileWriter(file, true)) {
            one.append("second\n").flush();
            other.append("third\n").flush();
            one.append("fourth\n");
        }
        show(() -> new String(content(file)) + file.length());
        show(() -> file.setLastModified(86_400_123) + " " + file.lastModified());
        show(() -> file.canExecute() + " " + file.setExecutable(true) + " " + file.canExecute());
        show(() -> file.setReadOnly() + " " + file.canWrite() + " " + file.setWritable(true));
        names(root, file);
        try (FileInputStream survivor = new FileInputStream(file)) {
            show(() -> file.delete() + " " + file.delete() + " " + file.createNewFile());
            show(() -> survivor.available() + " " + survivor.read() + " " + file.length());
        }
        randomAccess(file);
        File temporary = File.createTempFile("note", ".txt", root);
        show(() -> temporary.isFile() + " " + temporary.equals(File.createTempFile("note", ".txt", root)));
        root.deleteOnExit();
        Arrays.stream(root.listFiles()).forEach(File::deleteOnExit);
    }
}
