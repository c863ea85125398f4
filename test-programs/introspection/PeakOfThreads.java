// expect: verified
// release: 11
// options: --outcomes
// outcome: 1
// outcome: 2
// The first thread may have ended before the second starts.
import java.lang.management.*;

public class PeakOfThreads {
    public static void main(String[] args) throws Exception {
        ThreadMXBean bean = ManagementFactory.getThreadMXBean();
        int before = bean.getThreadCount();
        Thread first = new Thread(), second = new Thread();
        first.start();
        second.start();
        first.join();
        second.join();
        System.out.println(bean.getPeakThreadCount() - before);
    }
}
