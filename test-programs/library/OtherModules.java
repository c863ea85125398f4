// expect: same-as-java
// release: 8
// XML, SQL types, beans, geometry, management and ciphers run from the JDK's other modules.
import java.awt.Color;
import java.awt.Rectangle;
import java.beans.Introspector;
import java.io.StringReader;
import java.lang.management.ManagementFactory;
import java.net.InetAddress;
import java.sql.Timestamp;
import java.util.Base64;
import javax.crypto.Cipher;
import javax.crypto.spec.SecretKeySpec;
import javax.xml.xpath.XPathFactory;
import org.xml.sax.InputSource;

public class OtherModules {
    public static void main(String[] args) throws Exception {
        InputSource document = new InputSource(new StringReader("<a><b>1</b><b>2</b></a>"));
        System.out.println(XPathFactory.newInstance().newXPath().evaluate("sum(//b)", document));
        System.out.println(Timestamp.valueOf("2020-02-29 03:04:05.6").toLocalDateTime());
        System.out.println(Introspector.getBeanInfo(Object.class).getPropertyDescriptors()[0].getName());
        System.out.println(new Rectangle(0, 0, 2, 2).intersection(new Rectangle(1, 1, 4, 4)));
        System.out.println(Color.RED.darker());
        System.out.println(ManagementFactory.getRuntimeMXBean().getInputArguments().contains("-ea"));
        System.out.println(ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getMax() > 0);
        System.out.println(ManagementFactory.getPlatformMBeanServer().getDefaultDomain());
        System.out.println(InetAddress.getByName("localhost").isLoopbackAddress());

        Cipher cipher = Cipher.getInstance("AES");
        cipher.init(Cipher.ENCRYPT_MODE, new SecretKeySpec(new byte[16], "AES"));
        System.out.println(Base64.getEncoder().encodeToString(cipher.doFinal(new byte[3])));
    }
}
