// expect: property
// release: 8
// message: the state Boosted of player
// A dead state is a violation for a machine that must reach all its parts.

public class StrictPlayer {
    public static void main(String[] args) {
        Player.chart().mustReachAll().check();
    }
}
