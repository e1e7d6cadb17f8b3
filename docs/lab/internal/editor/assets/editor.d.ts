// What package editor writes, and what package build answers.

/** Text by its path from the top of the course. */
type Files = Record<string, string>;

declare const editorIndex: {
  builder: string;
  compile: string;
  link: string;
  projects: { id: string; title: string; group: string; parcel: string }[];
};

/** A program to build. Only package build looks inside. */
interface Target {
  own?: string;
}

/** A step, an exercise or a stage. */
interface Project {
  id: string;
  title: string;
  /** The step whose view suits it. */
  step: number;
  /** Flags that its program needs. */
  args?: string[];
  /** Where its edits are kept. All the stages share one. */
  shelf: string;
  dir: string;
  /** The file to show first. */
  first: string;
  starter: Files;
  /** Files to read, but not to change. */
  fixed?: Files;
  /** Files that a download needs, to be a folder like that from make new. */
  module?: Files;
  ours?: { title: string; files: Files }[];
  /** As HTML. */
  task?: string;
  hints?: string;
  run?: Target;
  tests?: Target;
  /** The program that the tests start, unless they hold it themselves. */
  server?: Target;
  /** Each is one run of the tests. */
  checks?: { name: string; run: string }[];
}

interface Problem {
  file: string;
  line: number;
  /** In bytes, from 1; or 0. */
  column: number;
  text: string;
}

interface Finding {
  good: boolean;
  summary: string;
  facts?: { Name: string; Status: string }[];
  problems?: Problem[];
  details?: string;
}

/** What the editor needs of the rest of the page. */
interface EditorHost {
  /** The reader's program has compiled, and should replace the one that is running. */
  run(program: { module: WebAssembly.Module; sources: Files; project: Project; flags: string[] }): void;
  /** The reader wants to see a failed scene. */
  show(scene: { recording: string; sources: Files; project: Project }): void;
  /** The reader has chosen another project. */
  opened(project: Project): void;
}
