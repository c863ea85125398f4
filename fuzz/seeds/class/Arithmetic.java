class Seed00000000 {
    static final long BIG = 1L << 40;
    static double total;

    static {
        long[][] grid = new long[2][3];
        for (int i = 0; i < 3; i++) {
            grid[i & 1][i] = BIG >>> i ^ (byte) (i * 200);
            total += mix(i, grid[1][1], i / 2f);
        }
        assert total > 0;
    }

    static double mix(int i, long j, float f) {
        switch (i) {
            case 0: return (char) j;
            case 1: return j % 7 - f;
            case 2: return (short) f << 3;
            default: return j < f ? -f : j / i;
        }
    }
}
