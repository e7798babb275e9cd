// The data that the analyzer writes for the page, and the page's own types.

type Status = "covered" | "infeasible" | "excluded" | "open";
/** A partial line ran, but has an open outcome. */
type LineState = Status | "partial";
/** Requirements, in the order of `Status`. */
type Counts = [number, number, number, number];
/** A chunk's number, and a position in its list. */
type Address = [number, number];
/** The lengths of the runs of absent and of present tests, in turn. */
type TestRuns = number[];

interface Index {
  title: string;
  /** Of `--diff`; or empty. */
  revision: string;
  isNarrowed: boolean;
  hasMutants: boolean;
  /** `covpath serve` stands behind the page. */
  isLive: boolean;
  testCount: number;
  failedCount: number;
  shownFirst: number;
  /** The first two are `node` and `edge`. */
  criteria: Criterion[];
  files: FileSummary[];
  functions: FunctionSummary[];
}

interface FileSummary {
  path: string;
  lines: Counts;
  branches: Counts;
  page: Address;
}

interface FilePage {
  text: string;
  /** The lines with code. `tests` is an index into `testSets`. */
  marks: [line: number, state: LineState, tests: number][];
  testSets: TestRuns[];
  functions: [functionIndex: number, lastLine: number][];
  /** The kind is the status of an outcome, or "survived". */
  remarks: [line: number, kind: string, text: string][];
}

interface Criterion {
  name: string;
  counts: Counts;
  exact: boolean;
  lostOrder: boolean;
  caveats: string[];
  skipped: [name: string, place: string, reason: string][];
}

interface FunctionSummary {
  id: string;
  name: string;
  file: string;
  line: number;
  /** As the source spells it. */
  declaration: string;
  page: Address;
  /** For each criterion. */
  requirements: Address[];
  /** For each criterion; null where the function is skipped. */
  counts: (Counts | null)[];
}

interface FunctionPage {
  instances: string[];
  rows: [line: number, text: string, state: LineState | "", tests: number, otherFile?: string][];
  testSets: TestRuns[];
  nodes: GraphNode[];
  layout?: Layout;
}

interface GraphNode {
  place: string;
  code: string;
  line: number;
  /** Indices into `rows`; -1 for none. */
  decision: number;
  rows: number[];
  edges: [to: number, outcome: string, clause: string][];
}

interface Layout {
  width: number;
  height: number;
  boxes: [centreX: number, centreY: number, width: number, height: number][];
  curves: [from: number, to: number, labelX: number, labelY: number, points: number[]][];
}

type Pair = [variable: string, definitionRow: number, definitionColumn: number,
             useRow: number, useColumn: number];

/** `missing` holds numbers of vectors. `variant` tells it from the others of its condition. */
type Part = [decision: number, condition: number | null, missing: number[], variant: number];

interface StoredRequirements {
  /**
   * `detail` is an index into `testSets` or `reasons`, or says why it is open.
   * A path is the first `shared` nodes of the one before it, and then `rest`.
   */
  list: [status: number, detail: number, shared: number, rest: number[],
         line?: number, text?: string, pair?: Pair | null, part?: Part][];
  decisions: {
    conditions: string[],
    vectors: [number: number, pattern: string, result: boolean, status: number, detail: number][],
    /** How many vectors that have not run are left out. */
    hidden: number,
  }[];
  testSets: TestRuns[];
  reasons: string[];
  untracked: string[];
}

type Test = [name: string, outcome: string, microseconds: number | null];

interface Pruning {
  optimal: boolean;
  /** In microseconds, as `covpath prune` counts them; and the dropped tests that nothing can skip. */
  savings?: [saved: number, total: number, unskippable: number];
  tests: PrunedTest[];
  bestFirst: [tests: number, covered: number][];
  byName: [tests: number, covered: number][];
}

type PrunedTest = [test: number, isKept: boolean, covered: number, alone: number,
                   reason: string, standIns: number[]];

interface Mutation {
  score: string;
  caveats: string[];
  tests: string[];
  /** The tests that kill no mutant, if that is known. */
  idle?: string[];
  list: Mutant[];
}

/** `tests` are those that killed it or, if none did, those that ran it. */
type Mutant = [status: string, functionIndex: number, file: string, line: number, source: string,
               change: string, reason: string, tests: TestRuns];

interface Requirement {
  /** Stands for it in a link. */
  key: string;
  status: Status;
  path: number[];
  line: number;
  text: string;
  pair?: Pair;
  part?: Part;
  tests: TestRuns;
  /** It is open, but a long test may have covered it unseen. */
  isUnknown: boolean;
  /** Why it is infeasible, justified or open. */
  reason: string;
}

/** The parameters after the `#` of the address. */
type Route = Record<string, string>;

interface View {
  title: string;
  element: HTMLElement;
  /** Follows the parameters that may change while the view stays. Returns those that name nothing. */
  update(route: Route): string[] | void;
}

/** What a function's page lights. */
interface Light {
  nodes: number[];
  /** As "from-to". */
  edges: string[];
  /** Whether the nodes are the steps of one path. */
  isPath: boolean;
  pair?: Pair;
}

type Standing = "possible" | "impossible" | "unknown";

/** A point of a path query, in the parts that the page edits. */
interface Point {
  /** Its line, and any outcome. */
  place: string;
  /** As after the `x`: "0", "2..3" or "1..". */
  count: string;
  condition: string;
}

/** The JSON of `covpath query`, with the state of the server's work. */
interface Answer {
  serial: number;
  version: number;
  /** What the server is doing; empty once it has finished. */
  stage: string;
  verdict: Standing;
  points: {line: number, file: string, meaning: string}[];
  conflict: number[];
  reason: string | null;
  tests: string[];
  unchecked_tests: {test: string, reason: string}[];
  nodes: {id: number, status: Standing}[];
  edges: {from: number, to: number, status: Standing, covered: boolean}[];
  witnesses: Witness[];
  notes: string[];
}

interface Witness {
  code: string | null;
  /** The recorded test that made the call, if it has no code. */
  test?: string;
  path: number[];
  causes: {variable: string, defined: number, used: number, passed_in: boolean}[];
}

interface Column<Row> {
  key: string;
  title: string;
  className?: string;
  /** Without it, the table cannot be sorted by this column. */
  value?: (row: Row) => number | string;
  /** Low values come first when it is first sorted by. */
  rises?: boolean;
  cell: (row: Row) => Child;
}

type Child = Node | string | number | false | null | undefined | Child[];
type Attributes = Record<string, string | number | boolean | null | undefined | ((event: any) => void)>;
