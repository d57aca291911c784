// The data that page_data.c and page_samples.c, in analysis/profiler/report, put in the page.

/** The counts that `Data.costKeys` names, in that order. */
export type Cost = number[];

/** Whole numbers, each followed by a space. */
export type NumberList = string;

export interface Data {
  version: string;
  costKeys: string[];
  sweep: Sweep | null;
  /** Which is the better, if there are two runs and no sweep. */
  verdict?: string;
  runs: Run[];
}

export interface Sweep {
  name: string;
  values: string[];
  /** `runs` has an index into `Data.runs` for each value; null if the program could not run. */
  series: { program: string; runs: (number | null)[] }[];
}

export interface Run {
  label: string;
  timed: boolean;
  status: string;
  machine: Machine;
  measures: Measure[];
  sectionCount: number;
  sections: Section[];
  /** Only of a whole CUDA program. */
  timeline?: Engines;
}

export interface Engines {
  names: string[];
  limits: string[];
  cycles: number;
  useCount: number;
  /** The first of them, if there are many. */
  uses: [engine: number, stream: number, begin: number, end: number, title: string][];
}

export interface Measure {
  title: string;
  isShare: boolean;
  /** 1 if more is better, -1 if less is, and 0 if neither. */
  better: number;
  value: number | null;
}

export interface Machine {
  name: string;
  sms: number;
  schedulers: number;
  maxWarps: number;
  maxBlocks: number;
  banks: number;
}

/** One launch, or all the launches of one kernel. */
export interface Section {
  title: string;
  launches: number;
  blocks: number;
  cycles: number;
  /** The cycles and stalls are scaled up from a sample of the blocks. */
  estimated: boolean;
  /** The cycles of each launch, times the SMs that got a block. */
  busySmCycles: number;
  seconds: number;
  /** What rates are taken over. It is longer if the launch ended with work still to do. */
  workSeconds: number;
  /** The units that did its operations. `peak` is in operations a second. */
  ceilings: { name: string; isTensor: boolean; peak: number }[];
  total: Cost;
  integerOperations: number;
  /** `link.place` is the words of the text that name a line. */
  limits: { text: string; link?: Place & { place: string } }[];
  usage: { name: string; share: number }[];
  occupancy: Occupancy;
  levels: Level[];
  /** It has no rows if the section was all translated from PTX. */
  assembly: Listing;
  origin: Listing;
  samples: Samples | null;
}

export interface Occupancy {
  threads: number;
  registers: number;
  sharedBytes: number;
  blocksPerSm: number;
  limit: string;
  /** The blocks that each resource would allow by itself; null if a block takes none. */
  byWarps: number | null;
  byRegisters: number | null;
  byShared: number | null;
}

export interface Level {
  name: string;
  title: string;
  latency: number;
  /** Bytes a second. */
  peak: number;
  moved: number;
  hits: number;
  misses: number;
}

export type ListingKind = "assembly" | "origin";

export interface Listing {
  linesRun: number;
  rows: Row[];
}

/** The line that an instruction is on in each listing. */
export interface Place {
  /** For translated PTX, this is its origin too. */
  assembly: [file: number, line: number];
  origin: [file: number, line: number];
}

/** A line that ran has the place of its first instruction. */
export interface Row extends Partial<Place> {
  /** 0 if the program has no line table, and then `line` is an instruction's number. */
  file: number;
  line: number;
  text: string;
  /** Only the first row of each file has it. */
  fileName?: string;
  /** Only a line that ran has it. */
  cost?: Cost;
}

export interface Samples {
  cycles: number;
  /** The other samples name an instruction by its index here. */
  instructions: Instruction[];
  timelines: Timeline[];
  /** For each block in turn: its index, SM, place, first cycle and last. */
  blocks: NumberList;
  divergent: Warp | null;
  accessCount: number;
  accesses: Access[];
}

export interface Instruction extends Place {
  text: string;
  /** "line 6", or "line 6 of k.cu" if the section ran several files. */
  place: string;
}

export interface Timeline {
  sm: number;
  from: number;
  until: number;
  /** Those of one slot are in order. */
  warps: (Warp & { slot: number; begin: number })[];
}

export interface Warp {
  block: number;
  warp: number;
  /**
   * For each span in turn, its state and its instruction. Then, for an issue, the lanes that are
   * not active and those that its guard turned off; for a wait, its cycles.
   */
  spans: NumberList;
}

/** Each lane, and then its address. */
export type LaneAddresses = NumberList;

export interface Access {
  instruction: number;
  block: number;
  warp: number;
  bytes: number;
  sectors: number;
  passes: number;
  isAtomic: boolean;
  element: string;
  global: LaneAddresses;
  shared: LaneAddresses;
  stack: LaneAddresses;
}

/** What the reader has chosen to look at. */
export interface View {
  run: Run;
  section: Section;
}

/** The chosen line, in one listing or the other. */
export interface Pick {
  kind: ListingKind;
  file: number;
  line: number;
  /** False for the hottest line, on which the page opens. */
  byReader: boolean;
}
