// expect: property
// message: the protocol `(acquire release)*` of Semaphore does not allow release here: expected acquire

import heddle.Protocol;
import java.util.concurrent.Semaphore;

// Together the calls alternate, but one thread releases what the other has acquired.
public class ForeignRelease {
    public static void main(String[] args) throws InterruptedException {
        Semaphore permit = Protocol.perThread(new Semaphore(1), "(acquire release)*");
        permit.acquire();
        new Thread(permit::release).start();
    }
}
