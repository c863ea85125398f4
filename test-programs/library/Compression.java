// expect: same-as-java
// release: 11
// Deflater gives zlib's own bytes, and Inflater reads them back.
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Random;
import java.util.zip.*;

public class Compression {
    static final byte[] TEXT = new byte[50_000];

    public static void main(String[] args) throws Exception {
        Random random = new Random(1);
        for (int i = 0; i < TEXT.length; i++) {
            TEXT[i] = (byte) ('a' + random.nextInt(5));
        }
        for (int level : new int[] {1, 6, 9}) {
            byte[] packed = deflate(new Deflater(level));
            byte[] unpacked = new InflaterInputStream(new ByteArrayInputStream(packed)).readAllBytes();
            System.out.println(sums(packed) + " " + Arrays.equals(unpacked, TEXT));
        }
        withDictionary();
        manyAtOnce();

        Inflater inflater = new Inflater();
        inflater.setInput(TEXT);
        try {
            inflater.inflate(new byte[10]);
        } catch (DataFormatException damage) {
            System.out.println(damage);
        }
    }

    static void withDictionary() throws Exception {
        Deflater deflater = new Deflater();
        deflater.setDictionary(TEXT, 0, 1000);
        deflater.setLevel(Deflater.BEST_SPEED);
        Inflater inflater = new Inflater();
        inflater.setInput(deflate(deflater));
        ByteBuffer unpacked = ByteBuffer.allocateDirect(TEXT.length);
        System.out.println(inflater.inflate(unpacked) + " " + inflater.needsDictionary() + " " + inflater.getAdler());
        inflater.setDictionary(TEXT, 0, 1000);
        System.out.println(inflater.inflate(unpacked) + " " + unpacked.flip().equals(ByteBuffer.wrap(TEXT)));
    }

    /** More streams than Heddle keeps alive, so that it has to build them again. */
    static void manyAtOnce() throws Exception {
        byte[] packed = deflate(new Deflater());
        Inflater[] inflaters = new Inflater[40];
        byte[][] unpacked = new byte[inflaters.length][TEXT.length];
        for (int start = 0; start < TEXT.length; start += 10_000) {
            for (int i = 0; i < inflaters.length; i++) {
                if (start == 0) {
                    inflaters[i] = new Inflater();
                    inflaters[i].setInput(packed);
                }
                inflaters[i].inflate(unpacked[i], start, 10_000);
            }
        }
        System.out.println(Arrays.stream(unpacked).allMatch(bytes -> Arrays.equals(bytes, TEXT)));
    }

    static byte[] deflate(Deflater deflater) throws Exception {
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        try (DeflaterOutputStream stream = new DeflaterOutputStream(packed, deflater)) {
            stream.write(TEXT);
        }
        return packed.toByteArray();
    }

    static String sums(byte[] bytes) {
        Checksum crc = new CRC32();
        Checksum adler = new Adler32();
        crc.update(bytes);
        adler.update(bytes);
        return bytes.length + " " + crc.getValue() + " " + adler.getValue();
    }
}
