package jdk.internal.heddle;

/** A socket, an end of a pipe, a selector or its wake-up signal. Only natives use it. */
final class Endpoint {
    int kind;
    boolean isNonBlocking;

    /** It has been closed while other threads were in calls on it, which have yet to return. */
    boolean isClosed;

    /** The values of the socket options, or null while none has been set. */
    int[] options;

    /** The address in the high half and the port in the low one. A port of zero is none. */
    long local;
    long remote;

    /** Its port is a listener's, or one that the program has bound it to. */
    boolean hasChosenPort;

    /** It keeps that port for a while after it is closed. */
    boolean willLinger;

    /** The other end until that is closed, or the listener while this one waits to connect. */
    Endpoint peer;

    boolean isInputShut;
    boolean isOutputShut;

    /** The other end has said that it writes no more. */
    boolean isFinished;

    /** What the next call is to fail with, or zero. */
    int error;

    /** What has been sent to it and not yet read. */
    Packet first;
    Packet last;

    /** How much of the first packet has been read. */
    int taken;

    /** How much of the buffer the packets fill. */
    int size;

    /** How many bytes {@code available} has shown. No read returns fewer. */
    int promised;

    /** How much a write that is blocked has written. */
    int written;

    /** How many bytes it sends in one segment. */
    int segment;

    /** Whether it has turned out that little or much fits into what it writes to. */
    int fit;

    /** One of its writes has been short although there was room. */
    boolean hasBeenCut;

    int backlog;

    /** A listener's connections that have yet to be accepted, or what a selector watches. */
    Object[] members;

    /** For each member of a selector, its descriptor and the events in question. */
    int[] interests;

    /** The sockets for which a listener's backlog has no room. */
    Object[] callers;

    /** The selectors that it is a member of. */
    Object[] watchers;

    private Endpoint() {}
}
