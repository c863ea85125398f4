// expect: verified
// options: --outcomes
// outcome: 300 1
// Each call must give a new object, with its own array, which refers to itself and to the argument.
import java.util.ArrayList;
import java.util.List;

public class EscapingResult {
    static final int ROUNDS = 300;
    static volatile int round;
    static final List<Node> results = new ArrayList<>();

    static class Node {
        final int[] counts = new int[2];
        Object self, owner;
    }

    static Node build(Object owner) {
        Node node = null;
        for (int i = 0; i < 1000; i++) node = new Node();
        node.self = node;
        node.owner = owner;
        return node;
    }

    public static void main(String[] args) throws Exception {
        Thread worker = new Thread(() -> {
            for (int i = 0; i < ROUNDS; i++) {
                round = i;
                Object owner = new Object();
                Node node = build(owner);
                assert node.self == node && node.owner == owner;
                node.counts[0]++;
                results.add(node);
            }
        });
        worker.start();
        worker.join();
        int sum = 0;
        for (Node node : results) sum += node.counts[0];
        System.out.println(sum + " " + results.get(ROUNDS - 1).counts[0]);
    }
}
