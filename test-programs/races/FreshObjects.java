// expect: verified
// release: 8
// races: none
// Objects that two threads each make and publish under their own lock have nothing to do with each other.
public class FreshObjects {
    static class Shelf {
        Shelf next;
        int count;

        synchronized void extend() {
            next = new Shelf();
            next.count++;
        }
    }

    public static void main(String[] args) throws Exception {
        Shelf left = new Shelf();
        Shelf right = new Shelf();
        new Thread(left::extend).start();
        new Thread(right::extend).start();
    }
}
