// What lib/footplant/preview puts into the pages, and what their modules share.
// Lengths are in metres, with Y up and planted toes at height zero. Frames count from 0, and `end` is exclusive.

type Vector = [number, number, number];
type Pixel = [number, number];
type FootPart = "heel" | "toe";
/** A foot has a lane for each of its parts, and a support has one for its `contacts`. */
type Part = FootPart | "contacts";
type Span = { start: number; end: number };
/** A contact. If it has a cycle, it may run past that one's ends, and goes on from the other side of the seam. */
type Bar = Span & { cycle?: Span };
type FootLabels = Record<FootPart, Span[]>;
/** Of a foot or a support. */
type Labels = Partial<Record<Part, Span[]>>;

/** Its span is empty if it concerns no frames in particular. */
type Warning = Span & { code: string; message: string; foot: string };
/** Null if it could not be taken. */
type Measure = number | null;
type Measures = {
  support: Measure;
  skate: Measure;
  jerk: Measure;
  rootMove: number;
  slide: Measure;
  restSlide: Measure;
  penetration: Measure;
  pop: Measure;
  /** Where `support` is at its worst. */
  worstFrame: number | null;
  worstFoot: string;
};
type Foot = FootLabels & { name: string; joints: string[]; marks: Record<FootPart, number>; whole?: FootLabels };
/** A hand, a knee, an elbow or the seat. `limb` has the marks of the two bones whose `bendJoint` is plotted with it. */
type Support = {
  name: string;
  contacts: Span[];
  marks: { contacts: number };
  limb: number[];
  bendJoint: string;
  whole?: { contacts: Span[] };
};
/** A foot or a support. */
/** A foot or a support: something that has contacts. */
type Site = Labels & { name: string; marks: Partial<Record<Part, number>>; whole?: Labels };
type SavedTake = {
  name: string;
  index: number;
  character: string;
  frames: number;
  feet: (FootLabels & { name: string; joints?: Record<string, string> })[];
  /** Those that have contacts. Without this list, they are found anew. */
  supports?: { name: string; contacts: Span[] }[];
};

/** A take that was saved and is not in the page yet. `follows` are the contacts that it was made to replace. */
type PendingTake = { take: SavedTake; follows: string[] };

/** One character in one take. */
interface Take {
  name: string;
  index: number;
  character: string;
  fps: number;
  frames: number;
  motion: string;
  loop: boolean;
  /** Of the legs, against those of the reference body. */
  size: number;
  before: Measures;
  after: Measures | null;
  changed: boolean;
  outcome: string;
  reason: string;
  corrected: boolean;
  /** The frames that were worked on: all of them, unless ranges were asked for. */
  ranges: (Span & { loop: boolean })[];
  groundMoves: boolean;
  warnings: Warning[];
  feet: Foot[];
  supports: Support[];
  /** The points of the stick figure, each joined to an earlier one. Both numbers are -1 for none. */
  marks: { from: number; leg: number }[];
  steps: { length: number; speed: number; bend: number; turn: number };
  series: string;
}

interface ClipData {
  schema: string;
  clip: string;
  /** What the file of corrections beside the clip held, and its name. Both are empty if there was none. */
  corrections: SavedTake[];
  correctionsName: string;
  cleaned: boolean;
  hasIndex: boolean;
  replacesInput: boolean;
  warnings: Warning[];
  takes: Take[];
}

interface TakeSummary {
  /** Among the takes of its page. One that cannot be drawn has none. */
  place?: number;
  name: string;
  character: string;
  /** Its `support`. `after` is also null if the clip was not cleaned. */
  before: Measure;
  after: Measure;
  slides?: boolean;
  /** Each is x and y of a toe's landing and leaving, before and after. */
  prints?: number[][];
  outcome?: string;
  reason?: string;
  corrected?: boolean;
  motion?: string;
  warnings?: Record<string, number>;
}

interface IndexClip {
  name: string;
  status: "done" | "failed" | "skipped" | "excluded";
  message?: string;
  link?: string;
  rows?: TakeSummary[];
  /** All that a page of release 0.1 tells of its takes. */
  worst?: TakeSummary;
}

/** One take, or a clip that has none to show. */
type IndexRow = IndexClip & { take?: TakeSummary };

/** A take before cleaning, or after: a value at every frame. */
interface Version {
  look: "before" | "after";
  /** x, y and z of each. */
  marks: Float32Array[][];
  /** By site: the speed of each part, and the bend of its knee or elbow. */
  legs: (Partial<Record<Part, Float32Array>> & { knee: Float32Array })[];
}

interface Scene {
  take: Take;
  /** The take's place among those of the page. */
  place: number;
  versions: Version[];
  /** x, z and turn, from the file's own world to the ground. Empty if the ground is still. */
  groundTransforms: Float32Array[];
}

/** The heel or the toe of one foot, or a support. `foot` counts the feet and then the supports. */
type Lane = { foot: number; part: Part };

/** All that the views of a clip page show. */
interface State {
  scene: Scene;
  /** In frames. It is whole unless the take is playing. */
  time: number;
  playing: boolean;
  layout: string;
  /** The frames on the time axis. */
  window: Span;
  lane: Lane;
  /** One of the contacts of `lane`. */
  selected: Bar | null;
  /** By take and site. An edit replaces what it changes, so that earlier ones can be kept as they are. */
  labels: Labels[][];
}

/** Draws a part of the page from the state. */
type View = () => void;
