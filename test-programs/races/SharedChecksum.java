// expect: verified
// release: 8
// races: java.util.zip.CRC32.crc

import java.util.zip.CRC32;

// A checksum is not safe for threads.
public class SharedChecksum {
    public static void main(String[] args) {
        CRC32 checksum = new CRC32();
        new Thread(() -> checksum.update(1)).start();
        checksum.update(2);
    }
}
