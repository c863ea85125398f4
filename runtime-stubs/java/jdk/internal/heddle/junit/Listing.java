package jdk.internal.heddle.junit;

import java.util.ArrayList;
import java.util.List;

/** Tells Heddle the tests of some classes. */
final class Listing {
    private Listing() {}

    static void list(List<Framework> frameworks, String[] classes) {
        for (String name : classes) {
            try {
                Class<?> type = Class.forName(name, false, ClassLoader.getSystemClassLoader());
                for (Framework framework : frameworks) {
                    for (Node root : framework.discover(type)) {
                        note(root, List.of());
                    }
                }
            } catch (Throwable problem) {
                Tests.noteProblem(problem);
            }
            noteListed();
        }
        Runtime.getRuntime().halt(0);
    }

    private static void note(Node node, List<String> predecessors) {
        if (node.id != null) {
            String[] none = {};
            noteTest(node.id, node.name, node.isRepeated, node.isOrdered,
                    node.tags.toArray(none), predecessors.toArray(none));
        }
        List<String> earlier = new ArrayList<>(predecessors);
        for (Node child : node.children) {
            note(child, earlier);
            if (child.isOrdered) {
                earlier.addAll(child.testIds());
            }
        }
    }

    private static native void noteTest(
            String id, String name, boolean isRepeated, boolean isOrdered, String[] tags, String[] predecessors);

    /** One class is done. */
    private static native void noteListed();
}
