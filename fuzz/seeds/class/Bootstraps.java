class Seed00000000 {
    record Pair(int first, String second) {}

    static {
        int captured = 3;
        java.util.function.IntFunction<Pair> make = it -> new Pair(it + captured, "n" + it);
        java.util.function.ToIntFunction<Pair> first = Pair::first;
        assert make.apply(1).equals(make.apply(first.applyAsInt(new Pair(1, null))));
    }
}
