// What the page is told. `report/src/html/data.rs` and `jvm/explain/src/inspect/recording.rs` write it.

export interface Report {
  format: 1;
  version: string;
  /** In seconds since 1970. */
  written: number;
  results: Result[];
  files: SourceFile[];
  coverage: [measure: string, covered: number, total: number][] | null;
}

export interface Result {
  /** One result of the JSON report. */
  summary: {
    target: string;
    verdict: "verified" | "accepted" | "violation" | "incomplete" | "unsupported" | "skipped";
    reason?: string;
    replay: boolean;
    violations: Violation[];
    accepted?: Violation[];
    state_machines?: Machine[];
    warnings: string[];
    jdk: string;
    stats: { states: number; seconds: number };
  };
  /** As the terminal shows it. */
  text: string;
  recordings: Recording[];
  /** One for each state machine, unless that is too large. */
  charts: (Drawing | null)[];
}

export interface Violation {
  kind: string;
  message: string;
}

export interface Machine {
  name: string;
  /** Whether the search has seen every execution to its end. */
  finished: boolean;
  states: (Reach & { name: string; parent: string | null; concurrent: boolean })[];
  transitions: (Reach & { from: string; event: string; to: string })[];
  undeclared: { message: string; events: string[] }[];
}

export interface Reach {
  status: "reached" | "never" | "unknown";
  events: string[] | null;
}

export interface SourceFile {
  path: string;
  lines: string[] | null;
  coverage: Record<number, "none" | "part" | "full" | undefined>;
}

/** Steps and values in turn: each value holds from its step on. A write may repeat a value. */
export type History<T> = (number | T)[];

/** The text of a literal, the position of an object, or null if there is nothing. */
export type Value = string | number | null;

/** All that is said of a step holds just before it runs. The last step is the end, and does not run. */
export interface Recording {
  step_threads: number[];
  step_frames: (number | null)[];
  is_cut: boolean;
  failure: number;
  loop_start: number | null;
  threads: Thread[];
  methods: Method[];
  frames: Frame[];
  objects: HeapObject[];
  output: [step: number, text: string][];
  stale_reads: StaleRead[];
  /** Only for a deadlock. */
  waits: Waits | null;
}

export interface Waits {
  drawings: Drawing[];
  /** Positions of drawings. Before the first, none is kept. */
  shown: History<number>;
}

/** A graph that `report/src/html/graph` has laid out. */
export interface Drawing {
  cards: {
    title: string;
    rows: string[];
    style: string[];
    thread: number | null;
    body: Rectangle;
    /** Round its body and the cards inside it, if it has any. */
    frame: Rectangle | null;
  }[];
  arrows: PlacedArrow[];
}

export interface PlacedArrow {
  points: Point[];
  label: string[];
  label_box?: Rectangle;
  style: string;
}

export type Point = [x: number, y: number];

export interface Rectangle {
  centre: Point;
  size: Point;
}

/** A read that a step makes, and that sees an earlier write than the one which its cell shows. */
export interface StaleRead {
  step: number;
  object: number;
  key: Cell["key"];
  seen: Value;
  latest: Value;
}

export interface Thread {
  name: string;
  is_daemon: boolean;
  top: History<number | null>;
  state: History<ThreadState>;
}

export interface ThreadState {
  status: "unborn" | "ready" | "blocked" | "waiting" | "ended";
  activity: string;
  object: number | null;
  waits_for: number[];
}

export interface Method {
  class: string;
  name: string;
  file_name: string | null;
  is_user_code: boolean;
  file: number | null;
}

export interface Frame {
  method: number;
  thread: number;
  caller: number | null;
  since: number;
  line: History<number | null>;
  locals: Cell[];
}

export interface HeapObject {
  /** As the text of the report has it. */
  name: string;
  class: string;
  statics_of: string | null;
  since: number;
  holder: History<number | null>;
  cells: Cell[];
}

export interface Cell {
  /** A name, an index, or the key of a map's entry. */
  key: string | number | { of: Value };
  value: History<Value>;
}
