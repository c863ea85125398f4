package jdk.internal.heddle;

/** A write or a datagram that waits to be read. Only natives use it. */
final class Packet {
    byte[] bytes;

    /** Where a datagram comes from. */
    long sender;

    Packet next;

    private Packet() {}
}
