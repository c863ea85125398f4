// expect: property
// release: 8
// message: no order of these 2 calls gives their results
// Every history of a plain execution has an order. The flag orders nothing, though, so a reader may
// see it and miss the letter.

import heddle.Linearizability;

public class PlainMailbox {
    private int letter;
    private boolean isFull;

    private boolean post() {
        letter = 1;
        isFull = true;
        return true;
    }

    private int look() {
        return isFull ? letter : -1;
    }

    public static void main(String[] args) {
        Linearizability.of(PlainMailbox::new)
                .operation("post()", PlainMailbox::post)
                .operation("look()", PlainMailbox::look)
                .check();
    }
}
