// expect: verified
// release: 8
// Two threads rewire a graph at random, so that objects gain and lose their first paths in every way.
public class Rewiring {
    static class Node {
        Node left;
        Node right;
    }

    static final Node[] roots = new Node[70];

    static class Rewirer extends Thread {
        Node own;
        private final int steps;
        private int seed;

        Rewirer(int seed, int steps) {
            this.seed = seed;
            this.steps = steps;
        }

        int below(int limit) {
            seed = seed * 1103515245 + 12345;
            return (seed >>> 16) % limit;
        }

        Node pick() {
            Node node = below(4) == 0 ? own : roots[below(3) * 34];
            for (int links = below(5); links > 0 && node != null; links--) {
                Node next = below(2) == 0 ? node.left : node.right;
                node = next == null ? node : next;
            }
            return node == null || below(3) == 0 ? between(node, below(2) == 0 ? own : null) : node;
        }

        static Node between(Node left, Node right) {
            Node node = new Node();
            node.left = left;
            node.right = right;
            return node;
        }

        @Override
        public void run() {
            Node[] nodes = new Node[12];
            for (int i = 0; i < nodes.length; i++) {
                nodes[i] = new Node();
            }
            for (Node node : nodes) {
                node.left = nodes[below(nodes.length)];
                node.right = nodes[below(nodes.length)];
            }
            own = nodes[0];
            Node held = nodes[1];
            for (int step = 0; step < steps; step++) {
                synchronized (roots) {
                    for (int changes = below(4); changes >= 0; changes--) {
                        held = rewire(held);
                    }
                }
            }
        }

        Node rewire(Node held) {
            Node holder = pick();
            Node target = below(6) == 0 ? held : pick();
            switch (below(9)) {
                case 0:
                    own = target;
                    return held;
                case 1:
                    return target;
                case 2:
                case 3:
                    roots[below(3) * 34] = target;
                    return held;
                default:
                    holder.left = below(2) == 0 ? target : holder.left;
                    holder.right = below(2) == 0 ? pick() : holder.right;
                    return held;
            }
        }
    }

    public static void main(String[] args) {
        int steps = args.length == 0 ? 2 : 60;
        new Rewirer(1, steps).start();
        new Rewirer(2, steps).start();
    }
}
