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
                        note(root, List.of(), List.of());
                    }
                }
            } catch (Throwable problem) {
                Tests.noteProblem(problem);
            }
            noteListed();
        }
        Runtime.getRuntime().halt(0);
    }

    private static void note(Node node, List<String> around, List<String> predecessors) {
        List<String> path = new ArrayList<>(around);
        if (node.label != null) {
            path.add(node.label);
        }
        if (node.id != null) {
            String[] none = {};
            String[][] lists = {path.toArray(none), node.tags.toArray(none), predecessors.toArray(none)};
            noteTest(node.id, node.name, node.isRepeated, node.isOrdered, lists);
        }
        List<String> earlier = new ArrayList<>(predecessors);
        for (Node child : node.children) {
            note(child, path, earlier);
            if (child.isOrdered) {
                earlier.addAll(child.testIds());
            }
        }
    }

    /** The lists are the path, the tags and the predecessors. */
    private static native void noteTest(String id, String name, boolean isRepeated, boolean isOrdered, String[][] lists);

    /** One class is done. */
    private static native void noteListed();
}
