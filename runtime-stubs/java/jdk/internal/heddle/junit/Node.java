package jdk.internal.heddle.junit;

import java.util.ArrayList;
import java.util.List;

/** A test, a method that will make tests when it runs, or a container of those. */
final class Node {
    /** Null for a container. */
    String id;

    /** {@code pkg.Class#method}. */
    String name;

    /** What a build's filters know it by: the framework's name for a test, or the class or suite of a container. */
    String label;

    boolean isRepeated;

    /** Whether it has a declared place among its siblings, so that the later ones run after it. */
    boolean isOrdered;

    final List<String> tags = new ArrayList<>();
    final List<Node> children = new ArrayList<>();

    /** Those of all the tests in this tree. */
    List<String> testIds() {
        List<String> ids = new ArrayList<>();
        if (id != null) {
            ids.add(id);
        }
        for (Node child : children) {
            ids.addAll(child.testIds());
        }
        return ids;
    }
}
