// expect: same-as-java
// release: 17
// What frameworks ask the other platform beans as they start.
import com.sun.management.HotSpotDiagnosticMXBean;
import com.sun.management.UnixOperatingSystemMXBean;
import java.lang.management.*;
import javax.management.ObjectName;

public class PlatformBeans {
    public static void main(String[] args) throws Exception {
        var system = (UnixOperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean();
        System.out.println(system.getTotalMemorySize() >= system.getFreeMemorySize());
        System.out.println(system.getTotalSwapSpaceSize() >= system.getFreeSwapSpaceSize());
        System.out.println(system.getCommittedVirtualMemorySize() > 0 && system.getMaxFileDescriptorCount() > 0);
        System.out.println(system.getAvailableProcessors() == Runtime.getRuntime().availableProcessors());
        MemoryUsage outside = ManagementFactory.getMemoryMXBean().getNonHeapMemoryUsage();
        System.out.println(outside.getUsed() > 0 && outside.getUsed() <= outside.getCommitted());
        System.out.println(ManagementFactory.getRuntimeMXBean().getName().contains("@"));
        var options = ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class);
        System.out.println(options.getVMOption("ObjectAlignmentInBytes").getValue());
        System.out.println(ManagementFactory.getPlatformMXBeans(BufferPoolMXBean.class).get(0).getName());
        ObjectName threading = new ObjectName(ManagementFactory.THREAD_MXBEAN_NAME);
        System.out.println((Integer) ManagementFactory.getPlatformMBeanServer().getAttribute(threading, "ThreadCount") > 0);
    }
}
