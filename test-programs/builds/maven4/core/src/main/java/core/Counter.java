package core;

public class Counter {
    public int n;

    public void set() {
        n = 1;
    }
}
