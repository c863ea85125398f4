// expect: unsupported
// release: 8
// message: getThreadTotalCpuTime0
// A thread's processor time is not modelled, and the JDK's exception for that cannot hide it.
import java.lang.management.ManagementFactory;

public class ProcessorTime {
    public static void main(String[] args) {
        try {
            System.out.println(ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime());
        } catch (UnsupportedOperationException e) {
            System.out.println("unknown");
        }
    }
}
