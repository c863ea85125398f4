package jdk.internal.heddle;

/** A file, folder or link that the program has made or changed. Only natives use it. */
final class Inode {
    int mode;
    int user;
    int group;
    int links;
    long device;
    long number;
    long size;

    /** In nanoseconds of the epoch. */
    long modified;
    long accessed;

    /** How many descriptors keep it, and so its number, in use. */
    int descriptors;

    /** The path of the host's file whose content or entries show through, or null. */
    byte[] origin;

    /** The content in pages, each a {@code byte[]}. What a page lacks, or a null one, is zeros. */
    Object[] pages;

    /** Names and inodes in turn, sorted by name. A null inode hides the origin's entry. */
    Object[] entries;

    /** The address, start, length and writability of each mapping. */
    long[] mappings;

    private Inode() {}
}
