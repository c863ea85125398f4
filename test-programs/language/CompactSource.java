// expect: same-as-java
// release: 25
// A compact source file with an instance main, a module import and a prologue in a constructor.
import module java.base;

class Positive extends AtomicInteger {
    private static final long serialVersionUID = 1;

    Positive(int value) {
        int checked = Math.max(value, 1);
        super(checked);
    }
}

final ScopedValue<String> user = ScopedValue.newInstance();

void main() {
    IO.println(getClass().getName() + " " + new Positive(-3));
    IO.println(Stream.of(1, 2, 3).gather(Gatherers.windowFixed(2)).toList());
    ScopedValue.where(user, "ada").run(() -> IO.println(user.get()));
    Consumer<String> ignore = _ -> {};
    IO.println(ignore.getClass().getName().replaceAll("0x.*", ""));
}
