// expect: unsupported
// release: 17
// args: address 0
// Reaches for the host, in the way that the first argument names, at the place that the second does.
import java.io.File;
import java.io.FileOutputStream;
import java.io.RandomAccessFile;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Field;
import java.net.*;
import java.nio.ByteBuffer;
import java.nio.channels.*;
import java.nio.file.Files;
import java.nio.file.Path;
import sun.misc.Unsafe;

public class Reaches {
    public static void main(String[] args) {
        try {
            reach(args[0], args[1]);
        } catch (Throwable swallowed) {
            System.out.println("caught " + swallowed);
        }
    }

    static void reach(String way, String place) throws Throwable {
        switch (way) {
            case "files" -> changeFiles(new File(place));
            case "socket" -> new Socket(InetAddress.getLoopbackAddress(), Integer.parseInt(place));
            case "channel" -> SocketChannel.open(loopback(place));
            case "asynchronous" -> AsynchronousSocketChannel.open().connect(loopback(place)).get();
            case "url" -> URI.create("http://127.0.0.1:" + place).toURL().openConnection(Proxy.NO_PROXY).connect();
            case "datagram" -> new DatagramSocket().send(new DatagramPacket(new byte[1], 1, loopback(place)));
            case "listener" -> {
                ServerSocketChannel listener = ServerSocketChannel.open().bind(loopback(place));
                SocketChannel.open(loopback(place));
                listener.accept();
                System.out.println("accepted its own connection");
            }
            case "connect" -> new Socket(Proxy.NO_PROXY).connect(new InetSocketAddress(place, 9));
            case "send" -> DatagramChannel.open().send(ByteBuffer.allocate(1), new InetSocketAddress(place, 9));
            case "bind" -> ServerSocketChannel.open().bind(new InetSocketAddress(place, 0));
            case "probe" -> InetAddress.getByName(place).isReachable(10);
            case "unix" -> ServerSocketChannel.open(StandardProtocolFamily.UNIX).bind(UnixDomainSocketAddress.of(place));
            case "builder" -> new ProcessBuilder("touch", place).redirectOutput(new File(place)).start().waitFor();
            case "exec" -> Runtime.getRuntime().exec(new String[] {"touch", place}).waitFor();
            case "load" -> System.load(place);
            case "library" -> System.loadLibrary(place);
            case "handle" -> MethodHandles.lookup()
                    .findStatic(System.class, "load", MethodType.methodType(void.class, String.class))
                    .invoke(place);
            default -> writeWildly(way, Long.parseLong(place));
        }
    }

    static InetSocketAddress loopback(String port) {
        return new InetSocketAddress(InetAddress.getLoopbackAddress(), Integer.parseInt(port));
    }

    static void changeFiles(File folder) throws Exception {
        try (FileOutputStream stream = new FileOutputStream(new File(folder, "written"));
                RandomAccessFile mapped = new RandomAccessFile(new File(folder, "mapped"), "rw")) {
            stream.write('w');
            stream.getFD().sync();
            var buffer = mapped.getChannel().map(FileChannel.MapMode.READ_WRITE, 0, 1);
            buffer.put((byte) 'm');
            buffer.force();
        }
        File.createTempFile("made", null, folder);
        new File(folder, "doomed").deleteOnExit();
        Files.createSymbolicLink(folder.toPath().resolve("link"), Path.of("written"));
        System.out.println(Files.readString(folder.toPath().resolve("link"))
                + " " + Files.readString(folder.toPath().resolve("mapped"))
                + " " + new File(folder, "deleted").delete()
                + " " + folder.list().length);
    }

    static void writeWildly(String way, long where) throws Exception {
        Field field = Unsafe.class.getDeclaredField("theUnsafe");
        field.setAccessible(true);
        Unsafe unsafe = (Unsafe) field.get(null);
        long block = unsafe.allocateMemory(16);
        switch (way) {
            case "address" -> unsafe.putLong(where, -1);
            case "block" -> unsafe.putLong(block + where, -1);
            case "fill" -> unsafe.setMemory(block, where, (byte) -1);
            case "copy" -> unsafe.copyMemory(block, where, 16);
            case "array" -> unsafe.putLong(new byte[16], where, -1);
            case "object" -> unsafe.putInt(new Object(), where, -1);
            case "freed" -> {
                unsafe.freeMemory(block);
                unsafe.putByte(block, (byte) -1);
            }
            default -> throw new IllegalArgumentException(way);
        }
    }
}
