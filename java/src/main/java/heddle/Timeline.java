package heddle;

import java.util.Arrays;

/** A history as text: a row for each call, with a bar for the time that it took. */
final class Timeline {
    private static final int MAX_CELL = 60;
    private static final int TICK_WIDTH = 4;

    private final History history;
    /** For each tick, the calls that have returned before it. Each set holds the one before. */
    private final long[] ticks;

    Timeline(History history) {
        this.history = history;
        long[] sets = history.predecessors.clone();
        Arrays.sort(sets);
        int distinct = 0;
        for (long set : sets) {
            if (distinct == 0 || sets[distinct - 1] != set) {
                sets[distinct++] = set;
            }
        }
        ticks = Arrays.copyOf(sets, distinct);
    }

    /** How many pairs of calls run at the same time. */
    int overlaps() {
        int size = history.scenario.size();
        int pairs = size * (size - 1) / 2;
        for (long set : history.predecessors) {
            pairs -= Long.bitCount(set);
        }
        return pairs;
    }

    String text() {
        Scenario scenario = history.scenario;
        int size = scenario.size();
        StringBuilder text = new StringBuilder("not linearizable: ");
        text.append(
                size == 1
                        ? "a sequential run gives another result for this call"
                        : "no order of these " + size + " calls gives their results");
        int margin = "thread 10  ".length();
        for (int tick = 0; tick < ticks.length; tick++) {
            for (int call = 0; call < size; call++) {
                if (history.predecessors[call] == ticks[tick]) {
                    StringBuilder row = new StringBuilder(scenario.callerOf(call));
                    pad(row, ' ', margin + tick * TICK_WIDTH).append('[');
                    pad(row, '=', margin + endOf(call) * TICK_WIDTH - 1).append(']');
                    pad(row, ' ', margin + ticks.length * TICK_WIDTH + 2);
                    row.append(cell(scenario.calls[call].describe(history.results[call])));
                    text.append('\n').append(row);
                }
            }
        }
        return text.toString();
    }

    /** The program's text, cut down to a part of one line. */
    static String cell(String text) {
        String line = text.replace("\n", "\\n").replace("\r", "\\r");
        return line.length() <= MAX_CELL ? line : line.substring(0, MAX_CELL - 3) + "...";
    }

    /** The first tick before which the call has returned. */
    private int endOf(int call) {
        int tick = 0;
        while (tick < ticks.length && (ticks[tick] >> call & 1) == 0) {
            tick++;
        }
        return tick;
    }

    private static StringBuilder pad(StringBuilder row, char filler, int length) {
        while (row.length() < length) {
            row.append(filler);
        }
        return row;
    }
}
