// What packages recording, play and playground write as JSON. Their comments say what each field is.

declare const catalogue: {
  lessons: Lesson[] | null;
  /** Parcels, by "step01" to "step07", and "mine". */
  programs: Record<string, string>;
  sources: string;
  mine?: { title: string; chapter: number; id: string };
  recordings: { name: string; label: string; chapter: number; parcel: string }[];
  /** The address to use if there is none. */
  first: string;
};

interface Lesson {
  title: string;
  idea: string;
  chapter: string;
  step: number;
  args?: string;
  option?: string;
  redis?: boolean;
  missions: { title: string; task: string; moral: string; answer: string; option?: boolean }[];
}

interface Place {
  func: string;
  file: string;
  line: number;
  plumbing?: boolean;
}

interface Row {
  name: string;
  value: string;
}

interface Bytes {
  text: string;
  used: number;
  size: number;
}

interface Descriptor {
  name: string;
  fd?: string;
  named?: boolean;
  ready?: string;
  note?: string;
  listens?: boolean;
  backlog?: string[];
  receive?: Bytes;
  send?: Bytes;
}

interface Watcher {
  name: string;
  kept?: boolean;
  interests?: Row[];
  ready?: string[];
}

interface Structures {
  owed?: Row[];
  map?: { fd: number; name: string; onRead?: Place; onWrite?: Place }[];
  timers?: { id: number; when: number; every?: number; fire: Place | null; owner?: string }[];
  inbox?: Place[];
  hook?: Place;
}

interface Caller {
  name: string;
  state: string;
  talk?: { sent?: boolean; text: string }[];
  offers?: string[];
}

/** Only a running program's frames have the fields from "move" on. */
interface Frame {
  act?: string;
  mood: "act" | "work" | "wake" | "sleep" | "still" | "waste" | "signal" | "end";
  call?: string;
  result?: string;
  says: string;
  counts: { useful: number; wasted: number; handed: number };
  stack?: Place[];
  kernel: { descriptors?: Descriptor[]; watcher?: Watcher };

  move?: string;
  status?: "paused" | "woken" | "asleep" | "timed" | "away";
  clock?: number;
  program?: Structures;
  sum?: string;
  clients?: Caller[];
  offers?: string[];
  next?: string;
  done?: number[];
  /** What the program printed on the way here. The page adds it. */
  printed?: string;
}

interface Recording {
  title: string;
  origin: string;
  frames: Frame[];
}
