// expect: verified
// release: 11
// options: --memory-model sc
// races: BehindOpaqueFlag.data
// An opaque flag does not race, but publishes nothing; release and acquire do.
import java.util.concurrent.atomic.AtomicBoolean;

public class BehindOpaqueFlag {
    static int data;
    static int published;

    public static void main(String[] args) throws Exception {
        AtomicBoolean opaque = new AtomicBoolean();
        AtomicBoolean released = new AtomicBoolean();
        new Thread(() -> {
            published = 1;
            released.setRelease(true);
            data = 1;
            opaque.setOpaque(true);
        }).start();
        if (released.getAcquire()) {
            assert published == 1;
        }
        if (opaque.getOpaque()) {
            assert data == 1;
        }
    }
}
