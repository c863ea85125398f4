// expect: same-as-java
// release: 11
// Properties, clocks, entropy, references and memory outside the heap.
import java.lang.ref.SoftReference;
import java.lang.ref.WeakReference;
import java.net.InetAddress;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.security.SecureRandom;
import java.time.Instant;
import java.util.Arrays;
import java.util.Locale;
import java.util.TimeZone;
import java.util.UUID;

public class Surroundings {
    public static void main(String[] args) throws Exception {
        for (String key : new String[] {"java.home", "java.version", "os.name", "os.arch", "user.home", "user.name"}) {
            System.out.println(key + "=" + System.getProperty(key));
        }
        System.out.println(Locale.getDefault() + " " + TimeZone.getDefault().getRawOffset());
        System.out.println(System.getenv("HOME") + " " + System.mapLibraryName("z"));
        System.out.println(ProcessHandle.current().pid() > 0);
        System.out.println(InetAddress.getByName("192.0.2.1"));

        long nanos = System.nanoTime();
        Thread.sleep(20);
        System.out.println(System.nanoTime() - nanos >= 20_000_000);
        System.out.println(Math.abs(Instant.now().toEpochMilli() - System.currentTimeMillis()) < 60_000);

        System.out.println(UUID.randomUUID().equals(UUID.randomUUID()));
        SecureRandom random = SecureRandom.getInstance("SHA1PRNG");
        System.out.println(random.nextLong() == random.nextLong());
        new SecureRandom().setSeed(1);

        WeakReference<String> weak = new WeakReference<>("held");
        System.out.println(weak.get() + " " + new SoftReference<>("held").get());
        weak.clear();
        System.out.println(weak.get());

        ByteBuffer direct = ByteBuffer.allocateDirect(64).order(ByteOrder.BIG_ENDIAN);
        direct.asIntBuffer().put(new int[] {1, 2, 3, 4, 5, 6, 7, 8});
        byte[] bytes = new byte[12];
        direct.putShort(1, (short) -2).get(bytes);
        System.out.println(Arrays.toString(bytes) + " " + direct.getLong(3));
    }
}
