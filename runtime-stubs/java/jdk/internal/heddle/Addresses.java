package jdk.internal.heddle;

import java.net.InetAddress;

/** The one answer that the name service has. */
final class Addresses {
    private Addresses() {}

    static InetAddress[] ofLocalHost() {
        return new InetAddress[] {InetAddress.getLoopbackAddress()};
    }
}
